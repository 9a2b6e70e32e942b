#include "alea/selfplay/match/match.h"

#include <unordered_set>

#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/referee.h"

namespace alea {
namespace {

// Repeats show early if they show at all.
constexpr size_t kRememberedPairs = 100'000;

// One game, from the first agent's side.
struct Leg {
  double points = 0;
  double luck = 0;
  uint64_t hash = 0;
};

Leg LegOf(const v1::Game& game) {
  const uint64_t hash = HashOf(game);
  if (game.index() % 2 == 0) return {WhitePointsOf(game), WhiteLuckOf(game), hash};
  return {1 - WhitePointsOf(game), -WhiteLuckOf(game), hash};
}

// The two games of a start are not independent, so a pair is one sample.
class Tally {
 public:
  explicit Tally(const std::optional<Sprt>& sprt) { score_.sprt = sprt; }

  void Add(const Leg& out, const Leg& back) {
    Cluster& decisive = score_.losses_by_pair.emplace_back();
    for (const double points : {out.points, back.points}) {
      (points == 1 ? score_.wins : points == 0 ? score_.losses : score_.draws) += 1;
      decisive.points += points == 0 ? 1 : 0;
      decisive.games += points == 0.5 ? 0 : 1;
    }
    score_.score = (score_.wins + 0.5 * score_.draws) / score_.games();
    pairs_.push_back({(out.points + back.points) / 2, (out.luck + back.luck) / 2});
    if (score_.sprt) score_.sprt->Add(pairs_.back());
    const uint64_t hash = Mix(out.hash) + back.hash;
    score_.repeated_pairs += seen_.contains(hash) ? 1 : 0;
    if (seen_.size() < kRememberedPairs) seen_.insert(hash);
  }

  const MatchScore& score() const { return score_; }

  MatchScore Finish(bool interrupted) {
    score_.luck = AdjustForLuck(pairs_, 2);
    score_.low = score_.luck.raw.low;
    score_.high = score_.luck.raw.high;
    score_.interrupted = interrupted;
    return std::move(score_);
  }

 private:
  MatchScore score_;
  std::vector<LuckSample> pairs_;
  std::unordered_set<uint64_t> seen_;
};

}  // namespace

MatchScore PlayMatch(const Match& match, const std::stop_token& stop,
                     const std::function<void(const MatchScore&)>& progress) {
  const auto fixture = [&](uint64_t n) { return Fixture::Paired(match.seed, n); };
  const uint64_t games = match.games + match.games % 2;
  const Contest contest = {
      {match.variant, match.first, match.second, games, fixture, match.threads},
      match.referee,
      match.folder};
  Tally tally(match.sprt);
  Leg out;
  const bool whole = PlayContest(contest, stop, [&](const v1::Game& game) {
    if (game.index() % 2 == 0) {
      out = LegOf(game);
      return true;
    }
    tally.Add(out, LegOf(game));
    if (progress) progress(tally.score());
    return !match.sprt || !tally.score().sprt->Accepted();
  });
  return tally.Finish(!whole);
}

}  // namespace alea
