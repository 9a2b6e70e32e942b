#include "alea/core/games/dungeon/attack.h"

#include <utility>

#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/movegen.h"

namespace alea::dungeon {
namespace {

// The units that spare wounds may carry to, if the one on `target` falls.
TileSet OverkillCandidates(const Rules& rules, const State& state, Tile target) {
  if (rules.combat != CombatRule::kWounds) return 0;
  const int armour = CombatantOf(rules, state.UnitAt(target)).ArmourClass();
  TileSet candidates = 0;
  for (const Tile near :
       Tiles((Within(target, 1) & state.Team(state.TeamAt(target))) ^ Bit(target))) {
    if (CombatantOf(rules, state.UnitAt(near)).ArmourClass() <= armour) candidates |= Bit(near);
  }
  return candidates;
}

void CarryOverkill(const Rules& rules, State& state, TileSet candidates, int spare) {
  const auto priority = [&](Tile tile) {
    const Unit& unit = state.UnitAt(tile);
    return std::pair(-rules.units[unit.kind].points, unit.hp);
  };
  while (spare > 0 && candidates != 0) {
    Tile next = Lowest(candidates);
    for (const Tile tile : Tiles(candidates)) {
      if (priority(tile) < priority(next)) next = tile;
    }
    candidates ^= Bit(next);
    spare = Wound(state, next, spare);
  }
}

// Lists `odds`, in which all damage from `enough` upwards gives the same position. The roll of 1
// stands apart as `riposte`, unless that has no weight.
void ListOutcomes(DamageOdds odds, int enough, bool shared_miss, Branch riposte,
                  OutcomeList& outcomes) {
  outcomes.Reset(odds.total);
  odds.weights[riposte.outcome.damage] -= riposte.weight;
  uint64_t rest = odds.total - riposte.weight;
  for (int damage = 0; damage <= kMaxDamage; ++damage) {
    const uint64_t weight =
        damage >= enough && odds.weights[damage] != 0 ? rest : odds.weights[damage];
    outcomes.Add(Outcome::Damage(damage), weight, damage == 0 && shared_miss);
    rest -= weight;
    if (damage == riposte.outcome.damage) outcomes.Add(riposte.outcome, riposte.weight);
  }
}

void WoundsOutcomes(const Rules& rules, const State& state, Action attack, OutcomeList& outcomes) {
  const Unit& target = state.UnitAt(attack.to());
  const Combatant attacker = CombatantOf(rules, state.UnitAt(attack.from()));
  const Combatant defender = CombatantOf(rules, target);
  const bool sneaking =
      attacker.character_class == Class::kThief &&
      !Has(ReachOf(rules, state, target, Opponent(state.mover), attack.to()).Threatened(),
           attack.from());
  const D20Attack roll = D20Attack::Between(attacker, defender, sneaking);
  Branch riposte{};
  if (defender.weapon->riposte && Has(Within(attack.to(), 1), attack.from())) {
    riposte = {.weight = roll.WeightOf(1),
               .outcome = {static_cast<uint8_t>(roll.DamageOn(1)), kRiposte}};
  }
  int enough = target.hp;
  for (const Tile near : Tiles(OverkillCandidates(rules, state, attack.to()))) {
    enough += state.UnitAt(near).hp;
  }
  ListOutcomes(roll.Odds(), enough, !attacker.weapon->reload, riposte, outcomes);
}

}  // namespace

const DamageOdds& PoolOddsOf(const Content& content, const Unit& attacker, const Unit& defender) {
  const auto pool = [&](const Unit& unit, int Traits::* trait) {
    return std::clamp(content.units[unit.kind].dice + Total(content, unit, trait), 1, kMaxDice);
  };
  return PoolOdds(pool(attacker, &Traits::bonus), pool(defender, &Traits::armour));
}

void AttackOutcomes(const Rules& rules, const State& state, Action attack, OutcomeList& outcomes) {
  const Unit& attacker = state.UnitAt(attack.from());
  const Unit& defender = state.UnitAt(attack.to());
  if (rules.combat == CombatRule::kWounds) {
    WoundsOutcomes(rules, state, attack, outcomes);
  } else if (rules.combat == CombatRule::kXd6h) {
    ListOutcomes(PoolOddsOf(rules, attacker, defender), defender.hp, true, {}, outcomes);
  } else if (rules.combat == CombatRule::kRiisfeldt) {
    const int hits = rules.units[attacker.kind].points;
    const int misses = rules.units[defender.kind].points;
    outcomes.Reset(hits + misses);
    outcomes.Add(Outcome::Damage(0), misses, true);
    outcomes.Add(Outcome::Damage(FixedDamage(rules, attacker, defender)), hits);
  } else {
    outcomes.SetCertain(Outcome::Damage(FixedDamage(rules, attacker, defender)));
  }
}

void ApplyAttack(const Rules& rules, State& state, Action attack, Outcome outcome) {
  Unit& attacker = state.UnitAt(attack.from());
  Unit& defender = state.UnitAt(attack.to());
  Tile attacker_tile = attack.from();
  const bool touches = outcome.damage > 0 && Has(Within(attack.to(), 1), attack.from());
  const int backlash =
      (touches ? Total(rules, defender, &Traits::thorns) : 0) + (outcome.mark == kRiposte ? 1 : 0);
  attacker.reloading =
      rules.combat == CombatRule::kWounds && CombatantOf(rules, attacker).weapon->reload;
  if (outcome.damage < defender.hp) {
    defender.hp -= outcome.damage;
  } else {
    const TileSet candidates = OverkillCandidates(rules, state, attack.to());
    const Unit slain = state.TakeUnit(attack.to());
    if (attack.verb() == Verb::kAttack) {
      state.ShiftUnit(attack.from(), attack.to());
      attacker_tile = attack.to();
    }
    attacker.GainHp(Total(rules, attacker, &Traits::kill_hp));
    attacker.GainMp(Total(rules, attacker, &Traits::kill_mp));
    AddGold(state.gold[Index(state.mover)], Total(rules, attacker, &Traits::kill_gold));
    DropInventory(state, slain, attack.to());
    CarryOverkill(rules, state, candidates, outcome.damage - slain.hp);
  }
  if (backlash > 0) Wound(state, attacker_tile, backlash);
}

}  // namespace alea::dungeon
