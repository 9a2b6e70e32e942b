#include <string>
#include <vector>

#include "alea/core/util/text.h"
#include "alea/service/http/connect.h"
#include "alea/service/http/origin_policy.h"
#include "alea/service/server/services.h"
#include "alea/tests/fuzz/targets.h"

namespace alea::test {
namespace {

class JsonCall final : public Call {
 public:
  explicit JsonCall(std::string_view body) : body_(body) {}

  bool ReadNext(Message& request) override {
    Decode(kJsonType, body_, request);
    return true;
  }
  bool Write(const Message& /*response*/) override { return false; }
  void WriteLast(const Message& response) override {
    // What is answered must read back.
    const std::unique_ptr<Message> copy(response.New());
    Decode(kJsonType, Encode(kJsonType, response), *copy);
    answered_ = true;
  }
  void Cancel() override {}
  const Caller& caller() const override { return caller_; }
  std::string Peer() const override { return "the fuzzer"; }

  bool answered() const { return answered_; }

 private:
  std::string_view body_;
  Caller caller_;
  bool answered_ = false;
};

struct Service {
  Service() : backend(options, models, nullptr), tables(MakeServices(backend)) {
    models.AddShippedModels();
    models.Publish(models.All().front());
  }

  const ServerOptions options = {.http = Address{"127.0.0.1", 0},
                                 .limits = {.search_seconds = 0.01}};
  ModelRegistry models;
  Backend backend;
  const std::vector<MethodTable> tables;
};

}  // namespace

void FuzzJson(std::string_view bytes) {
  static Service service;
  static const auto methods = MethodsByPath(service.tables);
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  static_cast<void>(OriginPolicy(service.options).Refusal(line, bytes.substr(line.size())));
  const auto method = methods.find(std::string(line));
  if (method == methods.end() || !method->second->is_unary) return;
  JsonCall call(bytes.substr(line.size()));
  Admission& admission = service.backend.admission;
  const grpc::Status status = admission.Answer(admission.Admit(*method->second, ""), call);
  if (status.error_code() == grpc::StatusCode::INTERNAL || status.ok() != call.answered()) {
    throw Error("the call failed: {}", ErrorJson(status));
  }
  static_cast<void>(ErrorJson(status));
}

}  // namespace alea::test
