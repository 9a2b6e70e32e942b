#include "alea/selfplay/agents/best_search.h"

namespace alea {

std::string_view BestSearchFor(const ModelInfo& model, const Variant& variant) {
  if (model.rules.combat == variant.rules().combat) {
    for (const std::string_view kind : {kMinimax, kMcts}) {
      if (model.search == kind) return kind;
    }
  }
  return variant.WidestRoll() == Rolls::kNone ? kMinimax : kMcts;
}

}  // namespace alea
