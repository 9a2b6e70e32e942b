#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "alea/core/games/dungeon/room.h"

namespace alea::dungeon {

// A bit for each room of a floor.
using RoomSet = uint32_t;

constexpr RoomSet RoomBit(int room) { return RoomSet{1} << room; }

// The rooms of one floor, which their doors join into a tree. It depends on the rules, the run's
// seed and its own number, and on nothing that happens in the run.
class Floor {
 public:
  struct Place {
    RoomType type = RoomType::kStart;
    // In rooms, east and north of the first.
    Offset position{};
    // The side of the door to the room that it was placed from; south for the first room.
    int entry = 2;
    // The room behind the door on each side.
    std::array<std::optional<int>, 4> doors;
  };

  // Floors count from 1.
  Floor(const Rules& rules, uint64_t seed, int number);

  int number() const { return number_; }
  // In the order of their placing: the start first, and the boss last.
  const std::vector<Place>& places() const { return places_; }

  // False for the secret room until its neighbour is among `cleared`.
  bool Shows(int room, RoomSet cleared) const;
  // With every door but that to a secret room.
  Room Generate(const Rules& rules, int room) const;

 private:
  // Puts a room beside `from` or, if that has no free side, beside a room that doors lead to.
  // Returns the room that it was placed from.
  int PlaceBeside(int from, RoomType type, Rng& rng);

  int number_;
  uint64_t seed_;
  std::vector<Place> places_;
};

}  // namespace alea::dungeon
