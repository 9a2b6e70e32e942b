#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "alea/core/search/minimax/score.h"
#include "alea/core/search/minimax/tactical.h"

namespace alea::minimax {

// How far search has lately found the evaluator to be off, in states that have the same structure
// or, where the game tells them apart, the same army of either player.
template <Game G>
class CorrectionHistory {
 public:
  float Of(const G& game, const G::State& state) const {
    const auto slots = SlotsOf(game, state);
    float error = ValueOf(errors_[slots[0]]);
    for (size_t i = 1; i < kTables; ++i) error += kArmyWeight * ValueOf(errors_[slots[i]]);
    return error;
  }

  // A deeper search counts for more.
  void Record(const G& game, const G::State& state, int depth, Score error) {
    for (const size_t slot : SlotsOf(game, state)) {
      Score& mean = errors_[slot];
      mean += (std::clamp(error, -kMostError, kMostError) - mean) * std::min(depth + 1, 16) / 128;
    }
  }

 private:
  static constexpr size_t kTables = HasArmies<G> ? 3 : 1;
  static constexpr size_t kSlots = 2048;
  static constexpr Score kMostError = ScoreOf(0.15f);
  static constexpr float kArmyWeight = 0.8f;

  static std::array<size_t, kTables> SlotsOf(const G& game, const G::State& state) {
    const auto slot = [&](size_t table, uint64_t hash) {
      return (2 * table + Index(game.ToAct(state))) * kSlots + hash % kSlots;
    };
    if constexpr (HasArmies<G>) {
      return {slot(0, game.StructureHash(state)), slot(1, game.ArmyHash(state, Player::kWhite)),
              slot(2, game.ArmyHash(state, Player::kBlack))};
    } else {
      return {slot(0, game.StructureHash(state))};
    }
  }

  std::array<Score, 2 * kTables * kSlots> errors_{};
};

}  // namespace alea::minimax
