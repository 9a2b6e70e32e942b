#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "alea/core/games/dungeon/content.h"

namespace alea::dungeon {

enum class RoomType : uint8_t { kBattle, kBoss, kStart, kTavern, kSpirit, kBonus, kSecret };
inline constexpr std::array<std::string_view, 7> kRoomNames = {"battle", "boss",  "start", "tavern",
                                                               "spirit", "bonus", "secret"};

constexpr std::string_view Name(RoomType type) { return kRoomNames[static_cast<int>(type)]; }
constexpr bool HasMonsters(RoomType type) { return type <= RoomType::kBoss; }

// Both ends are included.
struct Range {
  int min = 0;
  int max = 0;
};

// How much of each thing a type of room draws.
struct RoomRecipe {
  // Beside the boss, where there is one.
  ByFloor<Range> monsters;
  ByFloor<Range> items;
  ByFloor<Range> chests;
  ByFloor<Range> decoration;
  // For clearing the room: common items, treasures and gold.
  ByFloor<Range> loot;
  ByFloor<Range> treasures;
  ByFloor<Range> gold;
  // On offer in a tavern.
  ByFloor<Range> wares;
  ByFloor<Range> recruits;
};

// A pattern of walls. In each of its eight turns and mirror images, all open tiles are connected
// and the doors are open.
struct Layout {
  TileSet walls = 0;
  Weights weights;
};

// Who chooses between battles: White's agent, or a fixed rule.
enum class Explorer : uint8_t { kAgent, kThorough, kHasty };
inline constexpr std::array<std::string_view, 3> kExplorerNames = {"agent", "thorough", "hasty"};

inline constexpr int kMaxFloors = 99;
inline constexpr int kMinRooms = 5;
inline constexpr int kMaxRooms = 32;
// Of each sort of thing in one room.
inline constexpr int kMaxThings = 20;
// Monsters start further than this from the door that the party comes through.
inline constexpr int kSafeSteps = 3;

// Everything that a dungeon's rule file says.
struct Rules : Content {
  CombatRule combat = CombatRule::kCertain;
  int max_plies = 200;
  int chest_gold = 0;

  std::array<RoomRecipe, kRoomNames.size()> recipes;
  std::vector<Layout> layouts;

  int floors = 5;
  int rooms = 9;
  // The hero, then the allies.
  std::vector<KindId> party;
  Explorer explorer = Explorer::kAgent;
  // In a tavern, for one HP.
  int heal_price = 1;

  // At most one is set; see trials.h.
  std::optional<ItemId> trial_item;
  std::optional<KindId> trial_ally;
  std::optional<KindId> trial_monster;

  const RoomRecipe& RecipeOf(RoomType type) const { return recipes[static_cast<int>(type)]; }
};

}  // namespace alea::dungeon
