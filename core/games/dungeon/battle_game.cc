#include "alea/core/games/dungeon/battle_game.h"

#include "alea/core/games/dungeon/effects.h"
#include "alea/core/games/dungeon/party.h"
#include "alea/core/games/dungeon/room.h"

namespace alea::dungeon {

State BattleGame::Start(Rng& rng) const {
  const auto entry = static_cast<int>(rng.Below(kDoorTiles.size()));
  State state = GenerateRoom(rules_, setup_.type, setup_.floor, entry, rng).state;
  Party party = NewParty(rules_);
  for (const ItemId item : DrawTreasures(rules_, setup_.floor, setup_.treasures, rng)) {
    GiveItem(rules_, item, party.hero, party.gold);
  }
  Enter(party, entry, state);
  return state;
}

void BattleGame::Apply(State& state, Action action, Outcome outcome) const {
  if (rules_.combat == CombatRule::kWounds) {
    for (const Tile tile : Tiles(state.Team(state.mover))) state.UnitAt(tile).reloading = false;
  }
  if (action.verb() == Verb::kMove) {
    StepTo(rules_, state, action.from(), action.to());
  } else if (action.IsAttack()) {
    ApplyAttack(rules_, state, action, outcome);
  } else if (action.HasEffect()) {
    ApplyEffect(rules_, state, action);
  }
  ++state.plies;
  state.mover = Opponent(state.mover);
}

int BattleGame::UrgencyOfOther(const State& state, Action action) const {
  const bool hostile = action.HasEffect() && EffectOf(rules_, action).IsHostile() &&
                       state.TeamAt(action.to()) != state.mover;
  if (!hostile && !action.IsAttack()) return 0;
  const Unit& victim = state.UnitAt(action.to());
  const int worth = IsHero(rules_, victim) ? 10'000 : 16 * rules_.units[victim.kind].points;
  // An attack costs no MP, so it goes before a spell on the same victim.
  return worth / victim.hp + (action.IsAttack() ? 2 : 1);
}

}  // namespace alea::dungeon
