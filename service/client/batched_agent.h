#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// Makes a function a `BatchEvaluator`.
class EvaluateWith final : public BatchEvaluator {
 public:
  using Function = std::function<void(const LeafBatch&, Predictions&)>;

  explicit EvaluateWith(Function function) : function_(std::move(function)) {}

  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    function_(leaves, predictions);
  }

 private:
  Function function_;
};

// The agent "mcts:`keys`", whose leaves go to a queue. `keys` has no `eval`.
inline AgentSpec BatchedMcts(const std::string& keys, const Variant& variant,
                             std::string model_id) {
  // A queue takes the place of any evaluator, so this names the one that needs no loading.
  AgentSpec spec = ParseAgent("mcts:eval=uniform," + keys, variant);
  spec.text = "mcts:" + keys;
  spec.model_id = std::move(model_id);
  return spec;
}

}  // namespace alea
