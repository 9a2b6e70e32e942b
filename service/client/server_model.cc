#include "alea/service/client/server_model.h"

#include "alea/core/eval/model_choice.h"

namespace alea {
namespace {

class ServerModel final : public RemoteModel {
 public:
  ServerModel(std::string_view address, const Variant& variant) : server_(address) {
    if (server_.models.empty()) throw InputError("the server at {} has no model", address);
    info_ = server_.models[DefaultModel(server_.models, variant).value_or(0)];
  }

  const ModelInfo& info() const override { return info_; }
  std::shared_ptr<const SparseNet> Download() const override {
    Model model;
    Persist([&] { model = server_.client->FetchModel(info_.id); });
    return std::make_shared<SparseNet>(model);
  }
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    Persist([&] { server_.client->Evaluate(leaves, predictions, info_.id); });
  }

 private:
  AgentServer server_;
  ModelInfo info_;
};

}  // namespace

AgentServer::AgentServer(std::string_view address)
    : client(std::make_shared<const Client>(
          Endpoint::At(Address::Parse(address), ClientSecurity::Read()))) {
  Persist([&] { models = client->ListModels(); });
}

std::shared_ptr<const RemoteModel> ConnectToModel(std::string_view address,
                                                  const Variant& variant) {
  return std::make_shared<ServerModel>(address, variant);
}

}  // namespace alea
