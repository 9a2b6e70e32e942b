#include "alea/service/client/model_choice.h"

#include <vector>

#include <gtest/gtest.h>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/training/nets/resnet.h"

namespace alea {
namespace {

std::string IdOfDefault(const std::vector<ModelInfo>& models, const Variant& variant,
                        std::string_view agent) {
  const auto chosen = DefaultModel(models, variant, RequestAgent::Check(agent, variant, {}));
  return chosen ? models[*chosen].id : "";
}

TEST(DefaultModel, AmongTheShippedNetsIsThatOfALocalAgent) {
  std::vector<ModelInfo> shipped;
  for (const Model& model : ShippedModels()) shipped.push_back(model.info);
  for (const char* game : {"chess", "shecs+wounds", "d-chess+xd6h", "pawngeon-room", "pawngeon"}) {
    const auto variant = LoadVariant(game);
    for (const char* agent :
         {"mcts", "minimax", "random", "MCTS:Policy=UCT", "mcts:eval=uniform"}) {
      EXPECT_EQ(IdOfDefault(shipped, *variant, agent), ParseAgent(agent, *variant).model_id)
          << game << ' ' << agent;
    }
  }
}

TEST(DefaultModel, MayHaveLearnedWholeRunsAndIsSparseForMinimax) {
  const auto variant = LoadVariant("pawngeon");
  std::vector<ModelInfo> models;
  for (const char* architecture : {resnet::kArchitecture, sparse::kArchitecture}) {
    models.push_back(Model::For(*variant, architecture, {}, std::ssize(models), 0).info);
  }
  EXPECT_EQ(IdOfDefault(models, *variant, "mcts"), models[0].id);
  EXPECT_EQ(IdOfDefault(models, *variant, "minimax"), models[1].id);
}

}  // namespace
}  // namespace alea
