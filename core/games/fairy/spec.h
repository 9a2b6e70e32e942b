#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "alea/core/dice/fraction.h"
#include "alea/core/games/fairy/betza.h"
#include "alea/core/games/fairy/board.h"

namespace alea::fairy {

inline constexpr int kMaxTypes = 16;
inline constexpr int kMaxTurnDice = 5;
inline constexpr int kMaxChecks = 9;

// A bit for each type of piece.
using Types = uint32_t;
inline constexpr Types kAllTypes = (Types{1} << kMaxTypes) - 1;
constexpr bool HasType(Types types, int type) { return (types >> type & 1) != 0; }

struct PieceSpec {
  std::string name;
  // In lower case.
  char letter = 0;
  std::vector<Leg> legs;
  // In pawns.
  Fraction worth;
  bool is_royal = false;
  bool promotes = false;
  bool takes_en_passant = false;
  bool resets_clock = false;

  friend bool operator==(const PieceSpec&, const PieceSpec&) = default;
};

// For one colour.
struct PawnSpec {
  Types promotions = 0;
  Set promotion_zone = 0;
  Set double_step_zone = 0;
  // The squares that it can be taken on, when it has crossed them.
  Set en_passant_zone = 0;

  friend bool operator==(const PawnSpec&, const PawnSpec&) = default;
};

struct CastlingSpec {
  Types kings = 0;
  Types partners = 0;
  // Where the king lands, towards the last file and towards the first.
  int short_file = 6;
  int long_file = 2;

  friend bool operator==(const CastlingSpec&, const CastlingSpec&) = default;
};

// What an ending is worth to the player whom it befalls, or who wins it whoever that is.
enum class Worth : uint8_t { kDraw, kLoss, kWin, kWhite, kBlack };

constexpr Result ResultFor(Player player, Worth worth) {
  if (worth == Worth::kDraw) return Result::kDraw;
  if (worth == Worth::kWhite) return Result::kWhiteWins;
  if (worth == Worth::kBlack) return Result::kBlackWins;
  return WinFor(worth == Worth::kWin ? player : Opponent(player));
}

struct Goals {
  // It befalls a side that is down to `left` of one of `types`, or with `of_all` of all its pieces
  // together, while the other side has at least `opponent_left`.
  struct Extinction {
    Types types = 0;
    bool of_all = false;
    int left = 0;
    int opponent_left = 0;
    // The side may answer with a move, so the other needs one more while it waits for that.
    bool allows_answer = false;
    Worth worth = Worth::kLoss;

    bool IsOn() const { return types != 0 || of_all; }
    friend bool operator==(const Extinction&, const Extinction&) = default;
  };

  // A side wins with `count` pieces of `types` in its zone.
  struct Reach {
    Types types = kAllTypes;
    ByColour<Set> zones{};
    int count = 1;
    // The other side gets one more move.
    bool allows_answer = false;

    bool IsOn() const { return (zones[0] | zones[1]) != 0; }
    friend bool operator==(const Reach&, const Reach&) = default;
  };

  Worth mate = Worth::kLoss;
  Worth stalemate = Worth::kDraw;
  // These two rules are off at 0.
  int repetitions = 3;
  Worth repetition = Worth::kDraw;
  int clock_plies = 100;
  Worth clock = Worth::kDraw;
  // How many a side must give, or 0.
  int checks = 0;
  Extinction extinction;
  Reach reach;

  bool HasMoreThanMate() const { return checks > 0 || extinction.IsOn() || reach.IsOn(); }
  friend bool operator==(const Goals&, const Goals&) = default;
};

enum class Passing : uint8_t { kNever, kAlways, kWhenStuck };

// A board game as its rule file gives it, apart from its start and its combat.
struct Spec {
  Board board;
  // A piece's type is its place here.
  std::vector<PieceSpec> pieces;
  ByColour<PawnSpec> pawns;
  bool must_promote = true;
  CastlingSpec castling;
  Goals goals;
  bool must_capture = false;
  bool may_check = true;
  Passing passing = Passing::kNever;
  // How many are rolled before each turn, or 0.
  int dice = 0;
  // A turn is one move of any type that is rolled, and not one for each die.
  bool one_move = false;

  int types() const { return static_cast<int>(pieces.size()); }
  friend bool operator==(const Spec&, const Spec&) = default;
};

}  // namespace alea::fairy
