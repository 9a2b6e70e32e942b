#include "alea/core/dungeon/run.h"

#include "alea/core/dungeon/effects.h"
#include "alea/core/dungeon/explorer.h"

namespace alea::dungeon {
namespace {

bool IsAtBoss(const Run& run) { return run.floor.places()[run.room].type == RoomType::kBoss; }

// Enters `run.room`, and goes on through the rooms without monsters. One always has some: the
// boss's.
State ExploreFrom(const Rules& rules, Run& run, Party party) {
  while (true) {
    Room room = run.floor.Generate(rules, run.room);
    const int entry = run.floor.places()[run.room].entry;
    if (HasMonsters(room.state.room)) {
      Enter(party, entry, room.state);
      return room.state;
    }
    CollectItems(rules, room.state, kDoorTiles[entry], party);
    TakeLoot(rules, room, party);
    Trade(rules, room, party);
    run.cleared |= RoomBit(run.room);
    run.room = ChooseRoom(rules.explorer, run.floor, run.room, run.cleared);
  }
}

}  // namespace

Verdict JudgeRun(const Rules& rules, const Run& run, Verdict battle) {
  if (battle.result == Result::kBlackWins) return battle;
  if (!battle.IsOver() || !IsAtBoss(run)) return {};
  if (battle.result == Result::kDraw) return kStalled;
  return run.floor.number() == rules.floors ? kDungeonCleared : Verdict{};
}

State FirstBattle(const Rules& rules, Run& run) { return ExploreFrom(rules, run, NewParty(rules)); }

State NextBattle(const Rules& rules, Run& run, State ended) {
  const bool won = ended.Team(Player::kBlack) == 0;
  const Tile hero_tile = LeadingHero(rules, ended);
  Party party = Leave(rules, ended);
  if (won) {
    AddGold(party.gold, ended.gold[Index(Player::kBlack)]);
    TakeLoot(rules, run.floor.Generate(rules, run.room), party);
  }
  CollectItems(rules, ended, hero_tile, party);
  if (IsAtBoss(run)) {
    run = {run.seed, Floor(rules, run.seed, run.floor.number() + 1)};
  } else {
    run.cleared |= RoomBit(run.room);
    run.room = ChooseRoom(rules.explorer, run.floor, run.room, run.cleared);
  }
  return ExploreFrom(rules, run, party);
}

}  // namespace alea::dungeon
