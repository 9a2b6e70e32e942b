#pragma once

// The combat rules, as exact distributions of damage. They know nothing of boards or rooms.

#include <array>
#include <cstdint>
#include <vector>

#include "alea/core/dice/combatant.h"
#include "alea/core/dice/fraction.h"
#include "alea/core/rules/combat_rule.h"

namespace alea {

inline constexpr int kMaxDamage = 6;
inline constexpr int kMaxDice = 5;

// The chance of each damage is its weight out of `total`.
struct DamageOdds {
  std::array<uint64_t, kMaxDamage + 1> weights{};
  uint64_t total = 1;

  Fraction Chance(int damage) const { return Fraction(weights[damage], total); }
  // For each damage from 0.
  std::vector<Fraction> Chances() const;
  Fraction Mean() const;

  friend bool operator==(const DamageOdds&, const DamageOdds&) = default;
};

// Damage 1 with the given chance, else 0.
DamageOdds HitOrMiss(Fraction chance);

// a / (a + d). With a die of `sides` (0 for none) it is rounded to a face, and is never certain.
Fraction RiisfeldtChance(Fraction attacker_points, Fraction defender_points, int sides = 0);

// One attack with a d20.
struct D20Attack {
  // The lowest roll that reaches the defender's armour class; it may lie outside 1 to 20.
  int needed = 11;
  int critical_from = kNeverCritical;
  int critical_damage = 2;
  bool every_hit_critical = false;
  bool advantage = false;

  // `sneaking` says that the attack is from behind. Only a thief gains by it.
  static D20Attack Between(const Combatant& attacker, const Combatant& defender, bool sneaking);

  int DamageOn(int roll) const;
  // How often `roll` is the roll that counts, out of `Odds().total`.
  uint64_t WeightOf(int roll) const { return advantage ? 2 * roll - 1 : 1; }
  DamageOdds Odds() const;
};

// Pools of 1 to `kMaxDice` d6 against each other, under `xd6h`.
const DamageOdds& PoolOdds(int attacker_dice, int defender_dice);
// The chance that the highest die of a pool shows `face`.
Fraction HighestDieChance(int dice, int face);

}  // namespace alea
