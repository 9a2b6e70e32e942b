#include "alea/core/games/dungeon/party.h"

namespace alea::dungeon {

Party NewParty(const Rules& rules) {
  Party party{.hero = NewUnit(rules, rules.party.front())};
  for (size_t i = 1; i < rules.party.size(); ++i) {
    party.allies.push_back(NewUnit(rules, rules.party[i]));
  }
  return party;
}

void Enter(const Party& party, int side, State& room) {
  room.doors |= 1 << side;
  room.gold[Index(Player::kWhite)] = party.gold;
  room.PutUnit(kDoorTiles[side], Player::kWhite, party.hero);
  for (const Unit& ally : party.allies) {
    room.PutUnit(NearestTile(kDoorTiles[side], room.Free()), Player::kWhite, ally);
  }
}

Tile LeadingHero(const Rules& rules, const State& room) {
  const TileSet heroes = Heroes(rules, room);
  for (const Tile tile : Tiles(heroes)) {
    if (!room.UnitAt(tile).copy) return tile;
  }
  return Lowest(heroes);
}

Party Leave(const Rules& rules, State& room) {
  Party party{.hero = room.TakeUnit(LeadingHero(rules, room)),
              .gold = room.gold[Index(Player::kWhite)]};
  party.hero.copy = false;
  party.hero.reloading = false;
  for (const Tile tile : Tiles(room.Team(Player::kWhite))) {
    Unit ally = room.TakeUnit(tile);
    ally.reloading = false;
    if (!ally.copy) party.allies.push_back(ally);
  }
  for (const Tile tile : Tiles(room.Team(Player::kBlack))) room.TakeUnit(tile);
  return party;
}

void Rest(const Rules& rules, Party& party) {
  const auto rest = [&](Unit& unit) {
    unit.GainHp(Total(rules, unit, &Traits::rest_hp));
    unit.GainMp(Total(rules, unit, &Traits::rest_mp));
  };
  rest(party.hero);
  for (Unit& ally : party.allies) rest(ally);
}

}  // namespace alea::dungeon
