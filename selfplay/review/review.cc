#include "alea/selfplay/review/review.h"

#include <algorithm>

#include "alea/selfplay/agents/analysis.h"

namespace alea {
namespace {

// The outcomes of a wide roll share a few searches' worth.
Appraisal AppraiseFully(Appraiser& appraiser, const Position& position, size_t action) {
  constexpr double kMostSearches = 4;
  OutcomeList outcomes;
  position.Outcomes(action, outcomes);
  const double share = std::min(1.0, kMostSearches / static_cast<double>(outcomes.size()));
  return appraiser.Appraise(position, action, share);
}

}  // namespace

PlyReview ReviewPly(Appraiser& appraiser, const Position& position, Step step) {
  const Decision& found = appraiser.Search(position);
  const size_t best = found.action;
  PlyReview review = {position.ToAct(), FormatStep(position, step), position.ActionText(best),
                      WinningChance(found.white_value)};
  review.starts_battle = position.EpisodeResult() != Result::kUnfinished;
  OutcomeList outcomes;
  position.Outcomes(step.action, outcomes);
  if (best == step.action && outcomes.size() == 1) return review;

  const Appraisal played = AppraiseFully(appraiser, position, step.action);
  const size_t rolled =
      std::ranges::find(outcomes, step.outcome, &Branch::outcome) - outcomes.begin();
  review.white_luck = (played.outcome_white_values[rolled] - played.white_value) / 2;
  if (best == step.action) return review;
  // Both are valued in the same way, so that no difference comes from the depth of a search.
  const float gap = AppraiseFully(appraiser, position, best).white_value - played.white_value;
  review.mistake = std::max(0.0f, ValueFor(review.mover, gap)) / 2;
  if (review.mistake == 0) review.best = position.ActionText(step.action);
  return review;
}

Account AccountOf(Player player, std::span<const PlyReview> plies, double white_points) {
  for (size_t ply = plies.size(); ply-- > 0;) {
    if (!plies[ply].starts_battle) continue;
    plies = plies.subspan(ply);
    break;
  }
  const auto own = [&](double white) { return player == Player::kWhite ? white : 1 - white; };
  Account account = {.start = own(plies.front().white_chance), .end = own(white_points)};
  for (const PlyReview& ply : plies) {
    (ply.mover == player ? account.mistakes : account.gifts) += ply.mistake;
    account.luck += player == Player::kWhite ? ply.white_luck : -ply.white_luck;
  }
  account.unexplained =
      account.end - (account.start - account.mistakes + account.gifts + account.luck);
  return account;
}

}  // namespace alea
