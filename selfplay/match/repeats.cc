#include "alea/selfplay/match/repeats.h"

#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

// Repeats show early if they show at all.
constexpr size_t kRememberedGames = 200'000;

bool HasRoll(const Variant& variant, const v1::Game& game) {
  bool rolled = false;
  OutcomeList outcomes;
  Replay(variant, game, [&](const Position& position, int /*ply*/, Step step) {
    position.Outcomes(step.action, outcomes);
    rolled = rolled || outcomes.size() > 1;
  });
  return rolled;
}

}  // namespace

bool Repeats::Add(const v1::Game& game) {
  const uint64_t hash = HashOf(game);
  const uint64_t cluster = game.index() / cluster_size_;
  const auto known = by_hash_.find(hash);
  if (known == by_hash_.end() || HasRoll(variant_, game)) {
    if (by_hash_.size() < kRememberedGames) by_hash_.emplace(hash, Sightings{cluster});
    sum_ += 1;
    squares_ += 1;
    return false;
  }
  Sightings& seen = known->second;
  if (seen.last_cluster != cluster) {
    sum_ += 1;
    squares_ += 2 * static_cast<double>(seen.clusters) + 1;
    seen = {cluster, seen.clusters + 1};
  }
  return seen.clusters > 1;
}

}  // namespace alea
