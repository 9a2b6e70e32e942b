#include "alea/core/games/chess/endgame/clock_game.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "alea/core/games/chess/judge.h"
#include "alea/core/util/parallel.h"

namespace alea::endgame {
namespace {

constexpr float kNoAction = -2;
// A few times the rounding error of a float.
constexpr float kSettled = 3e-7f;
// Values this close count as one when we ask how soon a value is secured.
constexpr float kSameValue = 1e-6f;
// Each round allows one more miss, and no game of the default length holds more.
constexpr int kMaxRounds = 600;

// Each node's best value without a quiet move, given the values at clock 0.
std::vector<float> ExitValues(const ClockGame& game, const std::vector<float>& fresh) {
  std::vector<float> exits(fresh.size(), kNoAction);
  for (const ClockGame::Reset& reset : game.resets) {
    exits[reset.from] =
        std::max(exits[reset.from], reset.settled - reset.miss_chance * fresh[reset.miss]);
  }
  for (size_t node = 0; node < exits.size(); ++node) {
    const bool has_quiet = game.quiet_starts[node] != game.quiet_starts[node + 1];
    if (!has_quiet && exits[node] == kNoAction) exits[node] = game.final_values[node];
  }
  return exits;
}

// Winds the clock back to 0, and returns the values there. Calls `visit(plies_left, before, after)`
// for each ply that changes anything.
template <typename Visit>
std::vector<float> WindBack(const ClockGame& game, const std::vector<float>& exits, int threads,
                            Visit visit) {
  std::vector<float> later = game.final_values;
  std::vector<float> now(later.size());
  visit(0, now, later);
  for (int plies_left = 1; plies_left <= chess::kClockLimit; ++plies_left) {
    ForEachShare(now.size(), threads, [&](size_t first, size_t last) {
      for (size_t node = first; node < last; ++node) {
        float least = -exits[node];
        for (uint32_t i = game.quiet_starts[node]; i < game.quiet_starts[node + 1]; ++i) {
          least = std::min(least, later[game.quiet[i]]);
        }
        now[node] = -least;
      }
    });
    if (now == later) break;
    visit(plies_left, later, now);
    std::swap(now, later);
  }
  return later;
}

float LargestDifference(const std::vector<float>& a, const std::vector<float>& b) {
  float largest = 0;
  for (size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

ClockValues Record(const ClockGame& game, const std::vector<float>& exits, int threads) {
  std::vector<std::pair<uint32_t, ClockValues::Change>> found;
  ClockValues values{.starts = std::vector<uint32_t>(exits.size() + 1)};
  WindBack(game, exits, threads, [&](uint32_t plies_left, const auto& before, const auto& after) {
    for (uint32_t node = 0; node < after.size(); ++node) {
      if (after[node] == before[node]) continue;
      found.push_back({node, {plies_left, after[node]}});
      ++values.starts[node + 1];
    }
  });
  std::partial_sum(values.starts.begin(), values.starts.end(), values.starts.begin());
  std::vector<uint32_t> next = values.starts;
  values.changes.resize(found.size());
  for (const auto& [node, change] : found) values.changes[next[node]++] = change;
  return values;
}

}  // namespace

ClockValues::Change ClockValues::At(uint32_t node, int plies_left) const {
  Change result = {0, 0};
  for (uint32_t i = starts[node]; i < starts[node + 1]; ++i) {
    if (std::cmp_greater(changes[i].plies_left, plies_left)) break;
    if (std::abs(changes[i].value - result.value) > kSameValue) {
      result.plies_left = changes[i].plies_left;
    }
    result.value = changes[i].value;
  }
  return result;
}

// Value iteration without the clock would oscillate: both sides can put off an attack for ever.
ClockValues Solve(const ClockGame& game, int threads) {
  std::vector<float> exits = ExitValues(game, game.final_values);
  for (int round = 0; round < kMaxRounds; ++round) {
    const std::vector<float> before = std::exchange(
        exits, ExitValues(game, WindBack(game, exits, threads, [](const auto&...) {})));
    if (LargestDifference(before, exits) <= kSettled) break;
  }
  return Record(game, exits, threads);
}

}  // namespace alea::endgame
