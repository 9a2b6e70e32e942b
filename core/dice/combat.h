#pragma once

// The combat rules, as exact distributions of damage. They know nothing of boards or rooms.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "alea/core/dice/fraction.h"
#include "alea/core/dice/weapons.h"

namespace alea {

enum class CombatRule : uint8_t { kCertain, kRiisfeldt, kTable, kWounds, kXd6h };
inline constexpr std::array<std::string_view, 5> kCombatNames = {"certain", "riisfeldt", "table",
                                                                 "wounds", "xd6h"};

enum class Class : uint8_t { kOther, kFighter, kThief };
inline constexpr std::array<std::string_view, 3> kClassNames = {"other", "fighter", "thief"};

enum class Folk : uint8_t { kHuman, kElf, kDwarf, kHobbit };
inline constexpr std::array<std::string_view, 4> kFolkNames = {"human", "elf", "dwarf", "hobbit"};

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
};

// Damage 1 with the given chance, else 0.
DamageOdds HitOrMiss(Fraction chance);

// a / (a + d). With a die of `sides` (0 for none) it is rounded to a face, and is never certain.
Fraction RiisfeldtChance(Fraction attacker_points, Fraction defender_points, int sides = 0);

// What the `wounds` rule needs to know of either side of an attack.
struct Combatant {
  int ac = 10;
  int attack = 0;
  const Weapon* weapon = FindWeapon("club");
  Class character_class = Class::kOther;
  Folk folk = Folk::kHuman;
  bool keen = false;
  bool shield = false;
  bool advantage = false;

  int ArmourClass() const { return ac + (shield ? 1 : 0); }
  // The lowest critical roll, with keenness counted.
  int CriticalFrom() const;
  // Then it cannot hold a shield.
  bool NeedsTwoHands() const;
};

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
