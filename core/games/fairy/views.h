#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/board_view.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// The capabilities of every game on the general board. A variant that has this one has positions of
// type `GamePosition<FairyGame>`.
class Views : public BoardView, public PieceCounts, public EngineView {
 public:
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;

  Move MoveOf(const Position& position, Step step) const override;
  std::vector<PgnTag> StartTags(const Position& start, bool plain) const override;
  std::string UsualStart() const override { return start_; }
  int NumberedStarts() const override { return 0; }

  std::span<const std::string_view> PieceNames() const override { return names_; }
  std::vector<int> WhiteSurplus(const Position& position) const override;
  std::vector<int> WhiteCounts(const Position& position) const override;
  std::vector<double> UsualWorths() const override;

  Shown Show(const Position& position, Limits limits) const override;
  bool IsReversible(const Position& position, size_t action) const override;
  bool NeedsChess960() const override { return rules_.setup != Setup::kStandard; }
  std::string VariantName() const override { return uci_name_; }

 protected:
  // `rules` must outlive it.
  Views(const Rules& rules, std::string start, std::string uci_name);
  ~Views() = default;

 private:
  const Rules& rules_;
  std::string start_;
  std::string uci_name_;
  // Those that are not royal, from the least worth up.
  std::vector<int> counted_;
  std::vector<std::string_view> names_;
};

}  // namespace alea::fairy
