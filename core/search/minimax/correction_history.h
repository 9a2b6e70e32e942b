#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "alea/core/game/verdict.h"
#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

// How far search has lately found the evaluator to be off, in states of one structure.
class CorrectionHistory {
 public:
  Score Of(Player mover, uint64_t structure) const {
    return errors_[Index(mover)][structure % kSlots];
  }

  // A deeper search counts for more.
  void Record(Player mover, uint64_t structure, int depth, Score error) {
    Score& mean = errors_[Index(mover)][structure % kSlots];
    mean += (std::clamp(error, -kMostError, kMostError) - mean) * std::min(depth + 1, 16) / 128;
  }

 private:
  static constexpr size_t kSlots = 2048;
  static constexpr Score kMostError = ScoreOf(0.15f);

  std::array<std::array<Score, kSlots>, 2> errors_{};
};

}  // namespace alea::minimax
