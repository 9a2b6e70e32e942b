#include "alea/core/games/dungeon/floor.h"

#include <algorithm>
#include <span>

#include "alea/core/games/dungeon/trials.h"
#include "alea/core/util/fixed_list.h"

namespace alea::dungeon {
namespace {

// Every room but the first.
std::vector<RoomType> ListRooms(int rooms, Rng& rng) {
  std::vector<RoomType> types = {rng.Below(2) == 0 ? RoomType::kTavern : RoomType::kSpirit,
                                 RoomType::kBonus, RoomType::kSecret};
  types.resize(rooms - 2, RoomType::kBattle);
  rng.Shuffle(std::span(types));
  types.push_back(RoomType::kBoss);
  return types;
}

Offset Beside(Offset position, int side) {
  return {position.dx + kOrthogonal[side].dx, position.dy + kOrthogonal[side].dy};
}

}  // namespace

Floor::Floor(const Rules& rules, uint64_t seed, int number) : number_(number), places_(1) {
  Rng rng = Rng::For(seed, number, Stream::kSetup);
  seed_ = rng.Next();
  int last = 0;
  for (const RoomType type : ListRooms(rules.rooms, rng)) {
    const int from = PlaceBeside(last, type, rng);
    // Nothing is placed from the secret room, so no way leads through it.
    last = type == RoomType::kSecret ? from : static_cast<int>(places_.size()) - 1;
  }
}

int Floor::PlaceBeside(int from, RoomType type, Rng& rng) {
  while (true) {
    FixedList<int, 4> free_sides;
    FixedList<int, 4> neighbours;
    for (int side = 0; side < 4; ++side) {
      const Offset wanted = Beside(places_[from].position, side);
      const bool taken = std::ranges::any_of(places_, [&](const Place& place) {
        return place.position.dx == wanted.dx && place.position.dy == wanted.dy;
      });
      if (!taken) free_sides.push_back(side);
      const std::optional<int> behind = places_[from].doors[side];
      if (behind && places_[*behind].type != RoomType::kSecret) neighbours.push_back(*behind);
    }
    if (free_sides.empty()) {
      from = neighbours[rng.Below(neighbours.size())];
      continue;
    }
    const int side = free_sides[rng.Below(free_sides.size())];
    Place place{type, Beside(places_[from].position, side), OppositeSide(side)};
    place.doors[place.entry] = from;
    places_[from].doors[side] = static_cast<int>(places_.size());
    places_.push_back(place);
    return from;
  }
}

bool Floor::Shows(int room, RoomSet cleared) const {
  const Place& place = places_[room];
  return place.type != RoomType::kSecret || (cleared & RoomBit(*place.doors[place.entry])) != 0;
}

Room Floor::Generate(const Rules& rules, int room) const {
  const Place& place = places_[room];
  Rng rng = Rng::For(seed_, room, Stream::kSetup);
  Room generated = GenerateRoom(rules, place.type, number_, place.entry, rng);
  AddTrialMonster(rules, number_, place.entry, generated.state, rng);
  for (int side = 0; side < 4; ++side) {
    if (place.doors[side] && Shows(*place.doors[side], 0)) generated.state.doors |= 1 << side;
  }
  return generated;
}

}  // namespace alea::dungeon
