#include "alea/core/games/dungeon/attack_tables.h"

#include "alea/core/games/dungeon/attack.h"

namespace alea::dungeon {
namespace {

std::vector<Fraction> DamageChances(const Rules& rules, const Unit& attacker, const Unit& defender,
                                    bool sneaking) {
  if (rules.combat == CombatRule::kWounds) {
    return D20Attack::Between(CombatantOf(rules, attacker), CombatantOf(rules, defender), sneaking)
        .Odds()
        .Chances();
  }
  if (rules.combat == CombatRule::kXd6h) return PoolOddsOf(rules, attacker, defender).Chances();
  std::vector<Fraction> chances(FixedDamage(rules, attacker, defender) + 1);
  chances.back() = rules.combat == CombatRule::kCertain
                       ? Fraction(1)
                       : RiisfeldtChance(Fraction(rules.units[attacker.kind].points),
                                         Fraction(rules.units[defender.kind].points));
  chances.front() = Fraction(1) - chances.back();
  return chances;
}

AttackTable TableFor(const Rules& rules, bool sneaking) {
  AttackTable table{.situation = sneaking ? "sneak attacks" : ""};
  std::vector<Unit> units;
  for (const UnitKind& kind : rules.units) {
    table.defenders.push_back(kind.name);
    units.push_back(NewUnit(rules, static_cast<KindId>(units.size())));
  }
  for (const Unit& attacker : units) {
    const UnitKind& kind = rules.units[attacker.kind];
    if (sneaking && kind.combatant.character_class != Class::kThief) continue;
    table.attackers.push_back(kind.name);
    auto& row = table.cells.emplace_back();
    for (const Unit& defender : units) {
      row.push_back({DamageChances(rules, attacker, defender, sneaking), defender.hp});
    }
  }
  return table;
}

}  // namespace

std::vector<AttackTable> AttackTablesOf(const Rules& rules) {
  std::vector<AttackTable> tables = {TableFor(rules, false)};
  if (rules.combat == CombatRule::kWounds) tables.push_back(TableFor(rules, true));
  if (tables.back().attackers.empty()) tables.pop_back();
  return tables;
}

}  // namespace alea::dungeon
