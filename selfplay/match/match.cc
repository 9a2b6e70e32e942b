#include "alea/selfplay/match/match.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "alea/selfplay/play/series.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

// The two games of a start are not independent, so the interval comes from whole pairs.
class Tally {
 public:
  void Add(uint64_t index, double points) {
    (points == 1 ? score_.wins : points == 0 ? score_.losses : score_.draws) += 1;
    if (index % 2 == 1 && previous_index_ == index - 1) AddPair((previous_points_ + points) / 2);
    previous_index_ = index;
    previous_points_ = points;

    score_.score = (static_cast<double>(score_.wins) + 0.5 * static_cast<double>(score_.draws)) /
                   static_cast<double>(score_.games());
    // One lost and one won pair keep the variance honest when every result so far is the same.
    const double mean = (sum_ + 1) / (pairs_ + 2);
    const double variance = (squares_ + 1) / (pairs_ + 2) - mean * mean;
    const double margin = 1.96 * std::sqrt(variance / std::max(pairs_, 1.0));
    score_.low = std::max(0.0, score_.score - margin);
    score_.high = std::min(1.0, score_.score + margin);
  }

  const MatchScore& score() const { return score_; }

 private:
  void AddPair(double points) {
    pairs_ += 1;
    sum_ += points;
    squares_ += points * points;
  }

  MatchScore score_;
  std::optional<uint64_t> previous_index_;
  double previous_points_ = 0;
  double pairs_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

}  // namespace

double EloOf(double score) {
  const double bounded = std::clamp(score, 0.001, 0.999);
  return 400 * std::log10(bounded / (1 - bounded));
}

MatchScore PlayMatch(const Match& match, const std::stop_token& stop,
                     const std::function<void(const MatchScore&)>& progress) {
  const auto fixture = [&](uint64_t n) {
    return Fixture{.seed = match.seed, .index = n, .start_index = n / 2, .swapped = n % 2 == 1};
  };
  Tally tally;
  PlaySeries({match.variant, match.first, match.second, match.games, fixture, match.threads}, stop,
             [&](const PlayedGame& game) {
               const uint64_t index = game.record.index();
               const Player first = index % 2 == 0 ? Player::kWhite : Player::kBlack;
               tally.Add(index, (1 + ValueFor(first, WhiteValue(ResultOf(game.record)))) / 2);
               if (progress) progress(tally.score());
             });
  return tally.score();
}

}  // namespace alea
