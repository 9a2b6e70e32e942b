#pragma once

#include <map>
#include <string>
#include <vector>

#include "alea/core/game/board_view.h"
#include "alea/selfplay/match/logistic_fit.h"
#include "alea/selfplay/study/findings.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Fits the result of a game to its material. Finds nothing in one without `PieceCounts`. Each
// colour has its own values, as "white pawn", if the rules or the fixed armies differ by colour.
class PieceValues {
 public:
  // Each `kGamesPerStart` games share a start. Ignores the games after the first 50,000.
  // `variant` must be the same each time, and outlive it.
  void Add(const Variant& variant, const v1::Game& game);
  // Leaves out a piece whose number too seldom changed.
  std::vector<Figure> Figures(double design_effect = 1) const;
  // By the figures' subjects.
  std::map<std::string, double> UsualWorths() const;

 private:
  struct Sighting {
    std::vector<int> surplus;
    std::vector<int> white_counts;
    double white_points;
    size_t game;
  };

  bool IsByColour() const;
  std::vector<std::string> Subjects() const;
  std::vector<LogisticFit::Row> Rows() const;

  const PieceCounts* counts_ = nullptr;
  bool rules_name_a_colour_ = false;
  // White's at the first start, and whether any other start differs in that.
  std::vector<int> first_surplus_;
  bool surplus_varies_ = false;
  std::vector<Sighting> sightings_;
  size_t games_ = 0;
};

}  // namespace alea
