#pragma once

// Minimax counts expected results in fixed point, so that a null window is exact and so that
// pruning at a roll cannot change a value by rounding.

#include <algorithm>
#include <cstdint>

namespace alea::minimax {

using Score = int32_t;

inline constexpr Score kWin = 1 << 24;
inline constexpr Score kInfinity = kWin + 1;
// Above this a score is a certain win, less one for each ply that it takes.
inline constexpr Score kDecisive = kWin - 256;

// A margin may be any size, but none reaches further than from a loss to a win.
constexpr Score ScoreOf(float value) {
  return static_cast<Score>(std::min(std::max(value, -4.0f), 4.0f) * kWin);
}
constexpr float ValueOf(Score score) { return static_cast<float>(score) / kWin; }
constexpr bool IsDecisive(Score score) { return score > kDecisive || score < -kDecisive; }

// A result at or beyond an edge is only a bound on the true score.
struct Window {
  Score alpha;
  Score beta;

  static constexpr Window All() { return {-kInfinity, kInfinity}; }
  // Asks only whether the score is above `score`.
  static constexpr Window Above(Score score) { return {score, score + 1}; }

  constexpr bool IsNull() const { return beta - alpha == 1; }
  constexpr Window operator-() const { return {-beta, -alpha}; }
};

// What is known of a score.
struct Bounds {
  Score lower;
  Score upper;

  static constexpr Bounds Unknown() { return {-kWin, kWin}; }

  // Takes in the result of a search. A selective search may contradict an earlier one, which
  // stands.
  constexpr void Narrow(Score result, Window window) {
    const Score score = std::clamp(result, lower, upper);
    if (result > window.alpha) lower = score;
    if (result < window.beta) upper = score;
  }
};

// A score as seen from one ply earlier. The distance to a win so counts from the state at hand and
// never from the root, which lets a table store it and a roll average it as it is.
constexpr Score OnePlyEarlier(Score score) {
  return score - (score > kDecisive ? 1 : 0) + (score < -kDecisive ? 1 : 0);
}

// The window that asks the same question before `OnePlyEarlier` is applied.
constexpr Window OnePlyLater(Window window) {
  const auto edge = [](Score alpha) {
    return alpha + (alpha >= kDecisive ? 1 : 0) - (alpha < -kDecisive ? 1 : 0);
  };
  return {edge(window.alpha), -edge(-window.beta)};
}

}  // namespace alea::minimax
