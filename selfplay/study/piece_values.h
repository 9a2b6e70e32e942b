#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/selfplay/match/logistic_fit.h"
#include "alea/selfplay/study/findings.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Fits the result of a game to its material. Finds nothing in one without `PieceCounts`.
class PieceValues {
 public:
  // Each `kGamesPerStart` games share a start. Ignores the games after the first 50,000.
  void Add(const Variant& variant, const v1::Game& game);
  // Leaves out a piece of which one side too seldom had more.
  std::vector<Figure> Figures(double design_effect = 1) const;

 private:
  std::span<const std::string_view> names_;
  std::vector<LogisticFit::Row> rows_;
  // The game of each row.
  std::vector<size_t> row_games_;
  size_t games_ = 0;
};

}  // namespace alea
