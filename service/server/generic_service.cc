#include "alea/service/server/generic_service.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>

#include "alea/service/rpc/wire.h"

namespace alea {
namespace {

std::string_view AuthorizationOf(const grpc::CallbackServerContext& context) {
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end()) return {};
  return {header->second.data(), header->second.size()};
}

grpc::ByteBuffer BytesOf(const google::protobuf::Message& message) {
  // In place, since a model for each of many workers is most of what a learner sends.
  const grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

// Turns gRPC's callbacks into the blocking reads and writes of a `Call`. gRPC calls `OnDone` some
// time after `Answer` has finished the call.
class GrpcCall final : public grpc::ServerGenericBidiReactor, private Call {
 public:
  GrpcCall(grpc::CallbackServerContext& context, const Method& method, Admission& admission,
           ThreadPool& threads)
      : context_(context),
        admission_(admission),
        ticket_(admission.Admit(method, AuthorizationOf(context))) {
    if (ticket_.status.ok()) {
      // The request then arrives while the thread wakes.
      StartRead(&request_);
      try {
        threads.Run([this] { Answer(); });
        return;
      } catch (const std::system_error&) {
        ticket_.status = {grpc::StatusCode::RESOURCE_EXHAUSTED, "it has no thread; try again soon"};
      }
    }
    Answer();
  }

 private:
  bool ReadNext(Message& request) override {
    if (!std::exchange(first_read_, false)) StartRead(&request_);
    if (!Await(read_)) return false;
    grpc::Slice slice;
    if (!request_.DumpToSingleSlice(&slice).ok()) throw Error("cannot read the request");
    request_.Clear();
    ParseRequest({reinterpret_cast<const char*>(slice.begin()), slice.size()}, request);
    return true;
  }

  bool Write(const Message& response) override {
    const grpc::ByteBuffer bytes = BytesOf(response);
    StartWrite(&bytes);
    return Await(written_);
  }

  void WriteLast(const Message& response) override { last_response_ = BytesOf(response); }
  void Cancel() override { context_.TryCancel(); }
  const Caller& caller() const override { return caller_; }
  std::string Peer() const override { return context_.peer(); }

  void OnReadDone(bool ok) override { Report(read_, ok); }
  void OnWriteDone(bool ok) override { Report(written_, ok); }
  void OnDone() override { delete this; }

  void Answer() {
    const grpc::Status status = admission_.Answer(std::move(ticket_), *this);
    if (last_response_.Valid()) {
      StartWriteAndFinish(&last_response_, {}, status);
    } else {
      Finish(status);
    }
  }

  void Report(std::optional<bool>& result, bool ok) {
    const std::lock_guard lock(mutex_);
    result = ok;
    reported_.notify_one();
  }

  bool Await(std::optional<bool>& result) {
    std::unique_lock lock(mutex_);
    reported_.wait(lock, [&] { return result.has_value(); });
    return *std::exchange(result, std::nullopt);
  }

  grpc::CallbackServerContext& context_;
  Admission& admission_;
  Admission::Ticket ticket_;
  const Caller caller_{[this] { return context_.IsCancelled(); },
                       [this] {
                         const auto left = context_.deadline() - std::chrono::system_clock::now();
                         return std::chrono::duration<double>(left).count();
                       }};
  bool first_read_ = true;
  grpc::ByteBuffer request_;
  grpc::ByteBuffer last_response_;

  std::mutex mutex_;
  std::condition_variable reported_;
  // Whether the read or write under way succeeded, once it has ended.
  std::optional<bool> read_;
  std::optional<bool> written_;
};

}  // namespace

GenericService::GenericService(std::span<const MethodTable> tables, Admission& admission,
                               const Limits& limits)
    : methods_(MethodsByPath(tables)),
      admission_(admission),
      // As many endless streams as other calls may be admitted.
      threads_(2 * static_cast<size_t>(limits.calls)) {}

grpc::ServerGenericBidiReactor* GenericService::CreateReactor(
    grpc::GenericCallbackServerContext* context) {
  const auto found = methods_.find(context->method());
  // The base class answers UNIMPLEMENTED.
  if (found == methods_.end()) return CallbackGenericService::CreateReactor(context);
  return new GrpcCall(*context, *found->second, admission_, threads_);
}

}  // namespace alea
