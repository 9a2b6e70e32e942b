#include "alea/core/games/combat/combat.h"

#include <algorithm>
#include <cassert>

#include "alea/core/dice/damage_chances.h"
#include "alea/core/dice/rng.h"

namespace alea {
namespace {

uint64_t Power(uint64_t base, int exponent) {
  uint64_t power = 1;
  while (exponent-- > 0) power *= base;
  return power;
}

// Of the 6^dice rolls of a pool, how many have `face` as their highest die.
uint64_t RollsWithHighest(int dice, int face) { return Power(face, dice) - Power(face - 1, dice); }

// Of the attacker's rolls, how many have this highest die and this damage die.
uint64_t RollsWithDamageDie(int dice, int highest, int damage) {
  if (dice == 1) return damage <= 5 ? 1 : 0;  // An extra die, less 1.
  if (damage < 1 || damage > highest) return 0;
  if (damage < highest) return dice * RollsWithHighest(dice - 1, damage);
  return RollsWithHighest(dice, highest) - dice * Power(highest - 1, dice - 1);
}

DamageOdds ComputePoolOdds(int attacker_dice, int defender_dice) {
  DamageOdds odds{.total = Power(6, std::max(attacker_dice, 2) + defender_dice)};
  for (int highest = 1; highest <= 6; ++highest) {
    for (int die = 0; die <= 6; ++die) {
      for (int defence = 1; defence <= 6; ++defence) {
        const int damage = highest > defence ? die : highest == defence ? (die + 1) / 2 : 0;
        odds.weights[damage] += RollsWithDamageDie(attacker_dice, highest, die) *
                                RollsWithHighest(defender_dice, defence);
      }
    }
  }
  return odds;
}

}  // namespace

std::vector<Fraction> DamageOdds::Chances() const {
  std::vector<Fraction> chances(weights.size());
  for (int damage = 0; damage <= kMaxDamage; ++damage) chances[damage] = Chance(damage);
  return chances;
}

Fraction DamageOdds::Mean() const { return MeanDamage(Chances()); }

DamageOdds HitOrMiss(Fraction chance) {
  return {.weights = {chance.denominator() - chance.numerator(), chance.numerator()},
          .total = chance.denominator()};
}

Fraction RiisfeldtChance(Fraction attacker_points, Fraction defender_points, int sides) {
  const Fraction exact = attacker_points / (attacker_points + defender_points);
  if (sides == 0) return exact;
  const Uint128 twice = static_cast<Uint128>(exact.numerator()) * sides * 2;
  const auto faces = static_cast<int>((twice / exact.denominator() + 1) / 2);
  return Fraction(std::clamp(faces, 1, sides - 1), sides);
}

D20Attack D20Attack::Between(const Combatant& attacker, const Combatant& defender, bool sneaking) {
  return {.needed = defender.ArmourClass() - attacker.attack,
          .critical_from = attacker.CriticalFrom(),
          .critical_damage = attacker.character_class == Class::kFighter ? 3 : 2,
          .every_hit_critical = sneaking && attacker.character_class == Class::kThief,
          .advantage = attacker.advantage};
}

int D20Attack::DamageOn(int roll) const {
  if (roll >= critical_from) return critical_damage;
  if (roll < needed && roll != 20) return 0;
  return every_hit_critical ? critical_damage : 1;
}

DamageOdds D20Attack::Odds() const {
  DamageOdds odds{.total = advantage ? 400U : 20U};
  for (int roll = 1; roll <= 20; ++roll) odds.weights[DamageOn(roll)] += WeightOf(roll);
  return odds;
}

const DamageOdds& PoolOdds(int attacker_dice, int defender_dice) {
  assert(attacker_dice >= 1 && attacker_dice <= kMaxDice);
  assert(defender_dice >= 1 && defender_dice <= kMaxDice);
  static const auto table = [] {
    std::array<std::array<DamageOdds, kMaxDice>, kMaxDice> odds;
    for (int a = 0; a < kMaxDice; ++a) {
      for (int d = 0; d < kMaxDice; ++d) odds[a][d] = ComputePoolOdds(a + 1, d + 1);
    }
    return odds;
  }();
  return table[attacker_dice - 1][defender_dice - 1];
}

Fraction HighestDieChance(int dice, int face) {
  return Fraction(RollsWithHighest(dice, face), Power(6, dice));
}

}  // namespace alea
