#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "alea/core/games/chess/piece.h"
#include "alea/core/games/combat/armies.h"
#include "alea/core/rules/settings.h"

namespace alea::chess {

enum class Setup : uint8_t {
  kStandard,
  kChess960,
  kDoubleChess960,
  kTranscendental,
  kDChess,
  kShecs,
  kShecsNearest,
  kBook,
};
inline constexpr std::array<std::string_view, 8> kSetupNames = {
    "standard", "chess960", "double-chess960", "transcendental",
    "d-chess",  "shecs",    "shecs-nearest",   "book"};

enum class CheckRule : uint8_t { kRespond, kMoveKing, kIgnore };
inline constexpr std::array<std::string_view, 3> kCheckNames = {"respond", "move-king", "ignore"};

template <typename T>
using PerPiece = std::array<std::array<T, 6>, 2>;

// How a board game is played, compiled to look-up tables. Tables go by owner, then by piece type.
struct Rules {
  Setup setup = Setup::kStandard;
  CombatRule combat = CombatRule::kCertain;
  OnMiss on_miss = OnMiss::kNothing;
  CheckRule check = CheckRule::kRespond;
  int max_plies = 600;
  // The sides of the one die that `riisfeldt` is rounded to, or 0.
  int die = 0;

  PerPiece<uint8_t> health{};
  // Used under `wounds` only.
  PerPiece<Combatant> combatants{};
  // By the attacker, then the defender's type, then whether the attack comes from behind.
  PerPiece<std::array<std::array<DamageOdds, 2>, 6>> odds{};

  // Reads the keys under `combat` and `rules`.
  static Rules Read(Setup setup, CombatRule combat, Settings& settings);

  std::vector<AttackTable> AttackTables() const;

  int HealthLeft(Piece piece) const {
    return health[Index(piece.owner())][piece.type()] - piece.damage();
  }
  const Combatant& CombatantOf(Piece piece) const {
    return combatants[Index(piece.owner())][piece.type()];
  }
  const DamageOdds& OddsOf(Piece attacker, PieceType defender, bool from_behind) const {
    return odds[Index(attacker.owner())][attacker.type()][defender][from_behind ? 1 : 0];
  }

  // Then mate ends the game, and no king is ever slain.
  bool IsOrthodox() const { return combat == CombatRule::kCertain && check != CheckRule::kIgnore; }
  bool HasHealth() const { return combat == CombatRule::kWounds || combat == CombatRule::kXd6h; }
  bool HasRandomArmies() const { return setup == Setup::kShecs || setup == Setup::kShecsNearest; }
  bool HasCastling() const { return setup <= Setup::kDoubleChess960 || setup == Setup::kBook; }
};

int ReadMaxPlies(Settings& settings);

}  // namespace alea::chess
