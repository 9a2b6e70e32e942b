#pragma once

// What the keys under `combat` mean for the pieces of a board game.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/dice/outcome.h"
#include "alea/core/game/attack_table.h"
#include "alea/core/game/verdict.h"
#include "alea/core/games/combat/combat.h"
#include "alea/core/rules/settings.h"

namespace alea {

// What an attack that does no damage costs the attacker.
enum class OnMiss : uint8_t { kNothing, kAttackerDies, kAttackerWounded };
inline constexpr std::array<std::string_view, 3> kOnMissNames = {"nothing", "attacker-dies",
                                                                 "attacker-wounded"};
inline constexpr int kMaxHealth = 15;

// The figures that a kind of piece has unless the rules give others.
struct UsualFigures {
  std::string name;
  Fraction points;
  // From 0 for a pawn to 5 for a king: whose health, weapon and dice it has.
  int like = 0;
  // Then a `table` need not give its odds, which follow from the points.
  bool is_new = false;
};

struct Armies {
  // One piece of one colour.
  struct Figures {
    uint8_t health = 1;
    // Under `wounds` only.
    Combatant combatant;
    // By the defender's type, then whether the attack comes from behind.
    std::vector<std::array<DamageOdds, 2>> odds;
  };

  // Reads the keys under `combat`.
  static Armies Read(CombatRule combat, std::span<const UsualFigures> types, Settings& settings);

  // By owner, then by type.
  std::array<std::vector<Figures>, 2> pieces;
  // The sides of the one die that `riisfeldt` is rounded to, or 0.
  int die = 0;
  OnMiss on_miss = OnMiss::kNothing;
};

// One table, or one for each colour and for attacks from behind where those differ.
// `cell(owner, attacker, defender, from_behind)` gives each entry.
std::vector<AttackTable> AttackTablesOf(
    const std::vector<std::string>& names, int die,
    const std::function<AttackTable::Cell(Player, int, int, bool)>& cell);

// All damage from `enough` upwards gives the same position, and so is one outcome.
inline void ListDamage(const DamageOdds& odds, int enough, bool misses_are_shared,
                       OutcomeList& outcomes) {
  outcomes.Reset(odds.total);
  uint64_t rest = odds.total;
  for (int damage = 0; rest != 0; ++damage) {
    const uint64_t weight =
        damage >= enough && odds.weights[damage] != 0 ? rest : odds.weights[damage];
    outcomes.Add(Outcome::Damage(damage), weight, damage == 0 && misses_are_shared);
    rest -= weight;
  }
}

// An attack, in brief.
struct Blow {
  float slaying_chance;
  // The share of the defender's whole health that it can expect to take.
  float harm;

  static Blow Of(const DamageOdds& odds, int health_left, int damage_taken) {
    const auto total = static_cast<float>(odds.total);
    Blow blow = {0, 0};
    for (int damage = 1; damage <= kMaxDamage; ++damage) {
      const float chance = static_cast<float>(odds.weights[damage]) / total;
      blow.harm += chance * static_cast<float>(std::min(damage, health_left));
      if (damage >= health_left) blow.slaying_chance += chance;
    }
    blow.harm /= static_cast<float>(health_left + damage_taken);
    return blow;
  }
};

// The share of its whole `health` that an attacker can expect to lose. A miss must cost something.
inline float ShareLostByMissing(OnMiss on_miss, const DamageOdds& odds, int health) {
  const float chance = static_cast<float>(odds.weights[0]) / static_cast<float>(odds.total);
  return on_miss == OnMiss::kAttackerDies ? chance : chance / static_cast<float>(health);
}

}  // namespace alea
