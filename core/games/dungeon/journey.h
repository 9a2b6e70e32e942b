#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "alea/core/games/dungeon/state.h"
#include "alea/core/util/fixed_list.h"

namespace alea::dungeon {

enum class Phase : uint8_t {
  kBattle,
  // In a tavern, or before a spirit.
  kShop,
  // The room is done with.
  kDoors,
  // One of several doors is chosen, and not yet open.
  kThreshold,
};
inline constexpr std::array<std::string_view, 4> kPhaseNames = {"battle", "shop", "doors",
                                                                "threshold"};

// A way into a room that is not cleared. The stairs lead to the start of the next floor.
struct Door {
  uint8_t room;
  RoomType type;

  bool IsStairs() const { return type == RoomType::kStart; }
};

// What a player can see of a run, besides the room. It holds nothing of the seed.
struct Journey {
  Phase phase = Phase::kBattle;
  // From its end until the next one begins.
  Result last_battle = Result::kUnfinished;
  uint8_t floor = 1;
  // On this floor, besides the room at hand.
  uint8_t battles_left = 0;
  // As they will be once this room is cleared, in the explorer's order of preference.
  FixedList<Door, kMaxRooms> doors{};
  // On the threshold.
  Door heading{};

  // A shop's offers that are left, dearest first.
  FixedList<ItemId, kMaxThings> wares{};
  FixedList<KindId, kMaxThings> recruits{};
  std::optional<ItemId> deal;
};

struct RunState {
  State room;
  Journey journey;
};

}  // namespace alea::dungeon
