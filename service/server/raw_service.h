#pragma once

#include <deque>
#include <functional>
#include <string>
#include <utility>

#include <google/protobuf/message.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/sync_stream.h>

#include "alea/service/server/admission.h"

namespace alea {

// One call that was admitted.
class Call {
 public:
  using Message = google::protobuf::Message;
  using Stream = grpc::ServerReaderWriter<Message, grpc::ByteBuffer>;

  Call(grpc::ServerContext& context, Stream& stream, const Caller& caller)
      : context_(context), stream_(stream), caller_(caller) {}

  // False at the end of the requests. Throws `InputError` for a malformed or oversized one.
  bool ReadNext(Message& request);
  // As above, for a call that has one request.
  void Read(Message& request);
  // False if the caller has gone.
  bool Write(const Message& response) { return stream_.Write(response); }
  void WriteLast(const Message& response) { stream_.WriteLast(response, {}); }
  // Makes a read on another thread return.
  void Cancel() { context_.TryCancel(); }

  const Caller& caller() const { return caller_; }

 private:
  grpc::ServerContext& context_;
  Stream& stream_;
  const Caller& caller_;
};

// A service whose methods get their requests as bytes. A generated one would parse a request before
// anyone had looked at its token, or at what it parses to.
class RawService final : public grpc::Service {
 public:
  // `name` is such as "alea.v1.RulesService". `admission` must outlive the service.
  RawService(std::string name, Admission& admission)
      : name_(std::move(name)), admission_(admission) {}

  void Add(const Method& method, std::function<void(Call&)> work);

  // For one request and one response. `answer` takes the request and the caller.
  template <typename Request, typename Answer>
  void AddUnary(const Method& method, Answer answer) {
    Add(method, [answer](Call& call) {
      Request request;
      call.Read(request);
      call.WriteLast(answer(request, call.caller()));
    });
  }

  const std::string& name() const { return name_; }

 private:
  const std::string name_;
  Admission& admission_;
  // gRPC keeps pointers to them.
  std::deque<std::string> paths_;
};

}  // namespace alea
