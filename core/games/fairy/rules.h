#pragma once

#include <array>
#include <vector>

#include "alea/core/dice/outcome.h"
#include "alea/core/games/chess/rules.h"
#include "alea/core/games/combat/armies.h"
#include "alea/core/games/fairy/pattern.h"
#include "alea/core/games/fairy/state.h"

namespace alea::fairy {

using chess::CheckRule;
using chess::Setup;

// How a game on the general board is played, compiled to look-up tables.
struct Rules : Spec {
  // One type of one colour.
  struct Mover {
    Pattern attacks;
    // Only where they differ from the attacks.
    Pattern quiet_moves;
    bool is_divergent = false;
    // By square: the moves that only an initial leg gives, after which it can be taken en passant.
    std::array<Set, kMaxSquares> double_steps{};
    // Empty unless it promotes.
    Set promotion_zone = 0;
    // In hundredths of a pawn.
    int worth = 0;
    bool is_royal = false;
    bool resets_clock = false;
    // It never leaves the squares of one colour.
    bool is_colourbound = false;

    const Pattern& Quiet() const { return is_divergent ? quiet_moves : attacks; }
  };

  // Reads the keys under `combat` and `rules`. `placement` is the start's. Throws `InputError`.
  Rules(Spec spec, Setup start_setup, CombatRule combat_rule, std::string_view placement,
        Settings& settings);

  Setup setup;
  CombatRule combat;
  Armies armies;
  CheckRule check = CheckRule::kRespond;
  int max_plies = 0;
  // By `Man`.
  std::vector<Mover> men;
  ByColour<bool> has_royal{};
  // Where each side's castling king starts, if that is fixed and it has any right.
  ByColour<Square> king_homes = {kNoSquare, kNoSquare};
  // By the attacker's colour and a square: whence any piece could attack it, and the squares on
  // which a piece could make a difference to that.
  ByColour<std::array<Set, kMaxSquares>> attack_origins{};
  ByColour<std::array<Set, kMaxSquares>> attack_paths{};
  // By colour: the squares from which some piece could promote without an attack.
  ByColour<Set> near_promotion{};
  bool has_hoppers = false;
  // Every move needs only the squares on its straight line to be clear.
  bool moves_are_straight = true;
  // Only mate wins, between kings that move as usual, so too few pieces are a draw.
  bool has_dead_positions = false;
  // The dice of each outcome of `roll`.
  std::vector<Dice> rolls;
  OutcomeList roll;
  const BetweenTable& between = Betweens();

  // Then mate ends the game, and no royal piece is ever slain.
  bool IsOrthodox() const { return combat == CombatRule::kCertain && check != CheckRule::kIgnore; }
  bool HasHealth() const { return combat == CombatRule::kWounds || combat == CombatRule::kXd6h; }
  bool IsBeforeRoll(const State& state) const { return dice > 0 && state.dice.empty(); }

  const Armies::Figures& FiguresOf(Man man) const {
    return armies.pieces[Index(OwnerOf(man))][TypeOf(man)];
  }
  int HealthLeft(const State& state, Square square) const {
    return FiguresOf(state.squares[square]).health - state.DamageAt(square);
  }
  const DamageOdds& OddsOf(Man attacker, Square from, Man defender, Square target) const {
    const Player owner = OwnerOf(attacker);
    const bool from_behind = board.RelativeRank(owner, from) > board.RelativeRank(owner, target);
    return FiguresOf(attacker).odds[TypeOf(defender)][from_behind ? 1 : 0];
  }
  // Upper case for White, as in FEN.
  char Letter(Man man) const {
    return static_cast<char>(pieces[TypeOf(man)].letter -
                             (OwnerOf(man) == Player::kWhite ? 'a' - 'A' : 0));
  }
  // `kNoMan` for a letter of no piece.
  Man ManOf(char letter) const;

  std::vector<AttackTable> AttackTables() const;
};

}  // namespace alea::fairy
