#include "alea/selfplay/agents/best_search.h"

#include "alea/core/game/run_view.h"

namespace alea {

std::string_view BestSearchFor(const ModelInfo& model, const Variant& variant) {
  if (model.rules.combat == variant.rules().combat) {
    for (const std::string_view kind : {kMinimax, kMcts}) {
      if (model.search == kind) return kind;
    }
  }
  // Minimax fears the monsters' best, where MCTS has learned what they do.
  const auto* run = variant.As<RunView>();
  if (run != nullptr && run->TeachesWholeRuns(model.rules)) return kMcts;
  return variant.WidestRoll() == Rolls::kNone ? kMinimax : kMcts;
}

}  // namespace alea
