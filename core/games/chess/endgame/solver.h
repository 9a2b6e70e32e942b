#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/core/games/chess/endgame/table.h"

namespace alea::endgame {

struct Solution {
  float white_value = 0;
  // An index into the position's actions; nothing once the game is over. Of equally good actions
  // it is the one that makes the most progress, or that puts off a loss the longest.
  std::optional<size_t> best;
  // One for each legal action.
  std::vector<float> action_white_values;
};

struct SolverOptions {
  // Where tables are kept between runs. Empty for nowhere.
  std::filesystem::path cache;
  int threads = 1;
  // Hears of a cache that could not be read or written, which costs only time.
  std::function<void(std::string_view)> warn = [](std::string_view) {};
};

// Exact values of board positions with at most three men, under the 100-ply rule but without
// repetition or `rules.max_plies`. Tables are made when first needed. For one thread at a time.
class Solver {
 public:
  // Throws `InputError` unless `variant` is a board game in which every piece has health 1.
  Solver(const Variant& variant, SolverOptions options);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  // `position` must be of that variant. Throws `InputError` for more men, or a right to castle.
  Solution Solve(const Position& position);

 private:
  void Prepare(chess::Piece man);
  // The state's table must have been prepared.
  ClockValues::Change Probe(const chess::State& state) const;

  chess::Rules rules_;
  SolverOptions options_;
  chess::PerPiece<std::unique_ptr<Table>> tables_;
};

}  // namespace alea::endgame
