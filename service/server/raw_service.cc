#include "alea/service/server/raw_service.h"

#include <grpcpp/impl/proto_utils.h>
#include <grpcpp/support/method_handler.h>

#include "alea/selfplay/records/wire_fields.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"

namespace alea {

bool Call::ReadNext(Message& request) {
  grpc::ByteBuffer buffer;
  grpc::Slice slice;
  if (!stream_.Read(&buffer)) return false;
  if (!buffer.DumpToSingleSlice(&slice).ok()) throw Error("cannot read the request");
  buffer.Clear();
  const std::string_view bytes(reinterpret_cast<const char*>(slice.begin()), slice.size());
  CheckCount("the request's fields", CountWireFields(bytes, *request.GetDescriptor()).all,
             kMaxRequestFields);
  if (!request.ParseFromString(bytes)) {
    throw InputError("the request is not a well-formed {}", request.GetTypeName());
  }
  return true;
}

void Call::Read(Message& request) {
  if (ReadNext(request)) return;
  if (caller_.is_gone()) throw Unreachable("the call ended before its request arrived");
  throw InputError("the call needs a {}", request.GetTypeName());
}

// On the wire every call is a pair of streams. These are the classes that generated code uses.
void RawService::Add(const Method& method, std::function<void(Call&)> work) {
  const auto handle = [this, method, work = std::move(work)](grpc::ServerContext* context,
                                                             Call::Stream* stream) {
    return admission_.Answer(*context, method, [&](const Caller& caller) {
      Call call(*context, *stream, caller);
      work(call);
    });
  };
  paths_.push_back(fmt::format("/{}/{}", name_, method.name));
  AddMethod(new grpc::internal::RpcServiceMethod(
      paths_.back().c_str(), grpc::internal::RpcMethod::BIDI_STREAMING,
      new grpc::internal::TemplatedBidiStreamingHandler<Call::Stream, false>(handle)));
}

}  // namespace alea
