#include "alea/training/nets/resnet_agent.h"

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/search_spec.h"
#include "alea/training/nets/evaluator.h"
#include "alea/training/nets/resnet.h"

namespace alea {

std::optional<AgentSpec> ParseResnetAgent(std::string_view text, const Variant& variant) {
  const std::string kind = KindOf(text);
  if (kind != "mcts" && kind != "minimax") return std::nullopt;
  Settings keys = ReadKeys(text);
  const std::optional<std::filesystem::path> path = ModelPathOf(text, variant);
  if (!path) return std::nullopt;
  const Model model = Model::Load(*path);
  if (model.info.architecture != resnet::kArchitecture) return std::nullopt;

  if (kind != "mcts") keys.Fail("eval", "is a resnet, which only mcts can play");
  model.info.CheckFits(variant, keys.Bool("transfer", false));
  if (!resnet::Shape::Of(model).Fits(variant.encoding())) {
    keys.Fail("eval", "has tensors of other sizes than the game's inputs need");
  }
  const Device device = ParseDevice(keys.Text("device", "auto"));
  // An agent with a queue never asks the evaluator that it was parsed with.
  keys.Set("eval", {.text = "uniform"});
  AgentSpec spec = ReadMcts(keys, variant, {});
  spec.text = AsUtf8(text);
  spec.model_id = model.info.id;
  spec.batch_evaluator = MakeEvaluator(model, device);
  return spec;
}

}  // namespace alea
