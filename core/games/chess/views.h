#pragma once

#include "alea/core/game/board_view.h"
#include "alea/core/games/chess/rules.h"

namespace alea::chess {

// The capabilities of every game on the 8x8 board. A variant that has this one has positions of
// type `GamePosition<ChessGame>`.
class Views : public BoardView, public PieceCounts, public EngineView {
 public:
  virtual const Rules& board_rules() const = 0;

  Move MoveOf(const Position& position, Step step) const override;
  std::vector<PgnTag> StartTags(const Position& start, bool plain) const override;
  int NumberedStarts() const override;

  std::span<const std::string_view> PieceNames() const override;
  std::vector<int> WhiteSurplus(const Position& position) const override;
  std::vector<int> WhiteCounts(const Position& position) const override;
  std::vector<double> UsualWorths() const override;

  Shown Show(const Position& position, Limits limits) const override;
  bool IsReversible(const Position& position, size_t action) const override;
  bool NeedsChess960() const override { return board_rules().setup != Setup::kStandard; }
  std::string VariantName() const override { return "chess"; }

 protected:
  ~Views() = default;
};

}  // namespace alea::chess
