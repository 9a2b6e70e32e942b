#include "alea/selfplay/agents/best_search.h"

#include <memory>

namespace alea {
namespace {

// By the combat rule, or else by a few random games.
bool HasDice(const Variant& variant) {
  // Stored rules cannot draw from their book.
  const bool has_odds = variant.rules().combat != "certain";
  if (has_odds || variant.rules().setup == "book") return has_odds;
  constexpr int kGames = 4;
  constexpr int kPlies = 200;
  Rng rng(1);
  OutcomeList outcomes;
  for (int game = 0; game < kGames; ++game) {
    const std::unique_ptr<Position> position = variant.Start(rng);
    for (int ply = 0; ply < kPlies && !position->Judge().IsOver(); ++ply) {
      const size_t action = rng.Below(position->Actions().size());
      position->Outcomes(action, outcomes);
      if (outcomes.size() > 1) return true;
      position->Apply(action, outcomes[0].outcome);
    }
  }
  return false;
}

}  // namespace

std::string_view BestSearchFor(const ModelInfo& model, const Variant& variant) {
  if (model.rules.combat == variant.rules().combat) {
    for (const std::string_view kind : {kMinimax, kMcts}) {
      if (model.search == kind) return kind;
    }
  }
  return HasDice(variant) ? kMcts : kMinimax;
}

}  // namespace alea
