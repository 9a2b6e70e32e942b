#include "alea/service/server_model.h"

#include <vector>

#include "alea/service/client.h"
#include "alea/service/model_choice.h"

namespace alea {
namespace {

class ServerModel final : public RemoteModel {
 public:
  ServerModel(const Address& address, const Variant& variant)
      : client_(Endpoint::At(address, ClientSecurity::Read())) {
    const std::vector<ModelInfo> models = client_.ListModels();
    if (models.empty()) throw InputError("the server at {} has no model", address.ToString());
    info_ = models[BestFit(models, variant).value_or(0)];
  }

  const ModelInfo& info() const override { return info_; }
  std::shared_ptr<const SparseNet> Download() const override {
    return std::make_shared<SparseNet>(client_.FetchModel(info_.id));
  }
  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    Persist([&] { client_.Evaluate(leaves, predictions, info_.id); });
  }

 private:
  Client client_;
  ModelInfo info_;
};

}  // namespace

std::shared_ptr<const RemoteModel> ConnectToModel(std::string_view address,
                                                  const Variant& variant) {
  return std::make_shared<ServerModel>(Address::Parse(address), variant);
}

}  // namespace alea
