#include "alea/selfplay/match/match.h"

#include "alea/selfplay/match/contest.h"
#include "alea/selfplay/match/referee.h"
#include "alea/selfplay/match/repeats.h"

namespace alea {
namespace {

// After this many repeated pairs in a row, a sequential test would wait for evidence in vain.
constexpr int kMostStalePairs = 100;

// One game, from the first agent's side.
struct Leg {
  double points = 0;
  double luck = 0;
  bool repeated = false;
};

// The two games of a start are not independent, so a pair is one sample.
class Tally {
 public:
  explicit Tally(const Match& match) : repeats_(match.variant, 2) { score_.sprt = match.sprt; }

  Leg LegOf(const v1::Game& game) {
    const bool repeated = repeats_.Add(game);
    if (game.index() % 2 == 0) return {WhitePointsOf(game), WhiteLuckOf(game), repeated};
    return {1 - WhitePointsOf(game), -WhiteLuckOf(game), repeated};
  }

  void Add(const Leg& out, const Leg& back) {
    Cluster& decisive = losses_.emplace_back();
    for (const double points : {out.points, back.points}) {
      (points == 1 ? score_.wins : points == 0 ? score_.losses : score_.draws) += 1;
      decisive.points += points == 0 ? 1 : 0;
      decisive.games += points == 0.5 ? 0 : 1;
    }
    score_.score = (score_.wins + 0.5 * score_.draws) / score_.games();
    pairs_.push_back({(out.points + back.points) / 2, (out.luck + back.luck) / 2});
    design_effect_ = repeats_.DesignEffect();
    if (score_.sprt) score_.sprt->Add(pairs_.back(), design_effect_);
    const bool repeated = out.repeated && back.repeated;
    score_.repeated_pairs += repeated ? 1 : 0;
    stale_pairs_ = repeated ? stale_pairs_ + 1 : 0;
  }

  bool EndsEarly() const {
    return score_.sprt && (score_.sprt->Accepted() || stale_pairs_ == kMostStalePairs);
  }

  const MatchScore& score() const { return score_; }

  MatchScore Finish(bool interrupted) {
    score_.luck = AdjustForLuck(pairs_, 2, design_effect_);
    score_.decisive_losses = ShareOf(losses_, design_effect_);
    score_.low = score_.luck.raw.low;
    score_.high = score_.luck.raw.high;
    score_.interrupted = interrupted;
    return score_;
  }

 private:
  MatchScore score_;
  std::vector<LuckSample> pairs_;
  // For each pair, the decisive games, with the losses as points.
  std::vector<Cluster> losses_;
  Repeats repeats_;
  // Over whole pairs.
  double design_effect_ = 1;
  int64_t stale_pairs_ = 0;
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
  Tally tally(match);
  Leg out;
  const bool whole = PlayContest(contest, stop, [&](const v1::Game& game) {
    if (game.index() % 2 == 0) {
      out = tally.LegOf(game);
      return true;
    }
    tally.Add(out, tally.LegOf(game));
    if (progress) progress(tally.score());
    return !tally.EndsEarly();
  });
  return tally.Finish(!whole);
}

}  // namespace alea
