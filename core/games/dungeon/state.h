#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "alea/core/game/verdict.h"
#include "alea/core/games/dungeon/rules.h"
#include "alea/core/games/dungeon/tiles.h"
#include "alea/core/games/dungeon/unit.h"

namespace alea::dungeon {

// One room at one moment. A tile holds at most one of a wall, a unit and an item.
class State {
 public:
  TileSet walls = 0;
  // Each team's purse.
  std::array<uint16_t, 2> gold{};
  uint16_t plies = 0;
  Player mover = Player::kWhite;

  // These are only drawn. `doors` has a bit for each side, in the order of `kOrthogonal`.
  RoomType room = RoomType::kBattle;
  uint8_t doors = 0;
  TileSet decoration = 0;

  TileSet Team(Player team) const { return teams_[Index(team)]; }
  TileSet Units() const { return teams_[0] | teams_[1]; }
  // The items in chests are among them.
  TileSet Items() const { return items_; }
  TileSet Chests() const { return chests_; }
  TileSet Filled() const { return walls | Units() | items_; }
  TileSet Free() const { return kAllTiles & ~Filled(); }
  bool HasRoomIn(Player team) const { return Count(Team(team)) < kMaxTeam; }

  // A unit must stand on the tile.
  Player TeamAt(Tile tile) const { return Has(teams_[0], tile) ? Player::kWhite : Player::kBlack; }
  Unit& UnitAt(Tile tile) { return units_[cells_[tile]]; }
  const Unit& UnitAt(Tile tile) const { return units_[cells_[tile]]; }

  // The tile must be free, and the team must have room.
  void PutUnit(Tile tile, Player team, const Unit& unit) {
    cells_[tile] = static_cast<uint8_t>(std::countr_one(used_));
    used_ |= uint32_t{1} << cells_[tile];
    teams_[Index(team)] |= Bit(tile);
    UnitAt(tile) = unit;
  }

  Unit TakeUnit(Tile tile) {
    teams_[Index(TeamAt(tile))] ^= Bit(tile);
    used_ ^= uint32_t{1} << cells_[tile];
    return UnitAt(tile);
  }

  // `to` must be free.
  void ShiftUnit(Tile from, Tile to) {
    teams_[Index(TeamAt(from))] ^= Bit(from) | Bit(to);
    cells_[to] = cells_[from];
  }

  ItemId ItemAt(Tile tile) const { return cells_[tile]; }

  // The tile must be free.
  void PutItem(Tile tile, ItemId item, bool in_chest = false) {
    cells_[tile] = item;
    items_ |= Bit(tile);
    if (in_chest) chests_ |= Bit(tile);
  }

  ItemId TakeItem(Tile tile) {
    items_ &= ~Bit(tile);
    chests_ &= ~Bit(tile);
    return ItemAt(tile);
  }

  // Covers all that bears on the battle, but for the ply count. Gold does not.
  uint64_t Hash() const;

 private:
  std::array<TileSet, 2> teams_{};
  TileSet items_ = 0;
  TileSet chests_ = 0;
  // A bit for each entry of `units_` that is in use.
  uint32_t used_ = 0;
  // On a unit's tile an index into `units_`, and on an item's tile its kind.
  std::array<uint8_t, kTiles> cells_{};
  std::array<Unit, 2 * kMaxTeam> units_;
};

// The tiles of the heroes, who are always White's.
inline TileSet Heroes(const Content& content, const State& state) {
  TileSet heroes = 0;
  for (const Tile tile : Tiles(state.Team(Player::kWhite))) {
    if (IsHero(content, state.UnitAt(tile))) heroes |= Bit(tile);
  }
  return heroes;
}

inline constexpr Verdict kRoomCleared = {Result::kWhiteWins, "room-cleared"};
inline constexpr Verdict kHeroSlain = {Result::kBlackWins, "hero-slain"};

// A win for either team; the draw by length is left to the caller.
inline Verdict Victory(const Content& content, const State& state) {
  if (Heroes(content, state) == 0) return kHeroSlain;
  return state.Team(Player::kBlack) == 0 ? kRoomCleared : Verdict{};
}

}  // namespace alea::dungeon
