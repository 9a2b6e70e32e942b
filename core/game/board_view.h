#pragma once

// The capabilities of games that are played with pieces on a board. A `Position` that they are
// given must be of their own game.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/game/variant.h"

namespace alea {

struct PgnTag {
  std::string name;
  std::string value;
};

// A game whose positions are written as FEN, and its moves in standard algebraic notation.
class BoardView {
 public:
  struct Move {
    // As in FEN.
    int number = 1;
    // With the sign of check or mate if it `moved`. Empty for an action that is no move.
    std::string san;
    // False too for an attack that left the defender standing.
    bool moved = false;
  };

  virtual Move MoveOf(const Position& position, Step step) const = 0;
  // The PGN tags that give the variant and the start. `plain` says that every step of the game was
  // a move, with no roll.
  virtual std::vector<PgnTag> StartTags(const Position& start, bool plain) const = 0;
  // What PGN without a FEN tag means, and UCI's `startpos`.
  virtual std::string UsualStart() const = 0;
  // How many starts the key `setup.number` can choose among. 0 if the rules have no such key.
  virtual int NumberedStarts() const = 0;

 protected:
  ~BoardView() = default;
};

// A game whose material can be counted.
class PieceCounts {
 public:
  // The kinds that a side can lose and play on. The others are valued in units of the first.
  virtual std::span<const std::string_view> PieceNames() const = 0;
  // How many more White has than Black, by `PieceNames`.
  virtual std::vector<int> WhiteSurplus(const Position& position) const = 0;
  // These two go by `PieceNames` too, and may be empty. The first lets each colour's pieces have
  // their own values. The second is what such pieces are commonly worth, in any one unit.
  virtual std::vector<int> WhiteCounts(const Position& /*position*/) const { return {}; }
  virtual std::vector<double> UsualWorths() const { return {}; }

 protected:
  ~PieceCounts() = default;
};

// A game that a UCI engine can be asked to play.
class EngineView {
 public:
  struct Limits {
    // It was told to castle as in Chess960. Otherwise it sees only the usual castling rights.
    bool chess960 = false;
    // It takes armies that no game of chess could produce.
    bool any_army = false;
  };

  enum class Kind : uint8_t {
    kPlayable,
    // The mover can attack the king, which chess never allows.
    kKingAttack,
    // By the rules of chess the mover has no move.
    kMated,
    // An engine might crash on it.
    kUnfit,
  };

  struct Shown {
    Kind kind;
    // For `kPlayable`: plain FEN, without damage or phase.
    std::string fen;
    // For `kKingAttack`: the attack with the most expected damage.
    size_t action = 0;
  };

  // The game must not be over.
  virtual Shown Show(const Position& position, Limits limits) const = 0;
  // True for a move that can be undone, and so matters for repetition.
  virtual bool IsReversible(const Position& position, size_t action) const = 0;
  // The value that the option UCI_Chess960 must have.
  virtual bool NeedsChess960() const = 0;
  // That of UCI_Variant. Empty if the rules have no name that an engine could know.
  virtual std::string VariantName() const = 0;

 protected:
  ~EngineView() = default;
};

}  // namespace alea
