#pragma once

#include <map>
#include <span>
#include <string>

#include <grpcpp/generic/callback_generic_service.h>

#include "alea/service/rpc/limits.h"
#include "alea/service/server/admission.h"
#include "alea/service/server/call.h"
#include "alea/service/server/thread_pool.h"

namespace alea {

// Carries gRPC's calls to their handlers. It gets requests as bytes, where a generated service
// would parse one before anyone had looked at its token, or at what it parses to. A call that is
// admitted gets a thread; one that is refused gets none, and its request is not read.
class GenericService final : public grpc::CallbackGenericService {
 public:
  // `tables` and `admission` must outlive the service.
  GenericService(std::span<const MethodTable> tables, Admission& admission, const Limits& limits);

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override;

 private:
  const std::map<std::string, const Method*> methods_;
  Admission& admission_;
  ThreadPool threads_;
};

}  // namespace alea
