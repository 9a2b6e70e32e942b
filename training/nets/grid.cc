#include "alea/training/nets/grid.h"

#include <algorithm>
#include <functional>
#include <optional>

#include "alea/core/util/error.h"

namespace alea {
namespace {

struct Spot {
  int plane;
  int cell;
};
using Locate = std::function<std::optional<Spot>(int index)>;

Places PlacesOf(int count, int cells, const Locate& locate) {
  Places places;
  for (int i = 0; i < count; ++i) {
    if (const auto spot = locate(i)) places.planes = std::max(places.planes, spot->plane + 1);
  }
  int globals = 0;
  for (int i = 0; i < count; ++i) {
    const std::optional<Spot> spot = locate(i);
    places.indices.push_back(spot ? spot->plane * cells + spot->cell
                                  : places.planes * cells + globals++);
  }
  places.globals = std::max(globals, 1);
  return places;
}

// The cells are the squares as the mover sees them. Each run of 64 features that share a group is
// a plane, and so are the destinations of each type of piece, which are the first slots.
Grid BoardGrid(const Encoding& encoding) {
  constexpr int kSquares = 64;
  constexpr int kTypes = 6;
  std::vector<std::optional<Spot>> spots(encoding.features);
  int planes = 0;
  for (int first = 0, end = 0; first < encoding.features; first = end) {
    while (end < encoding.features && encoding.groups[end] == encoding.groups[first]) ++end;
    if (encoding.groups[first] < 0 || end - first != kSquares) continue;
    for (int square = 0; square < kSquares; ++square) spots[first + square] = Spot{planes, square};
    ++planes;
  }
  return {8, 8, PlacesOf(encoding.features, kSquares, [&](int feature) { return spots[feature]; }),
          PlacesOf(encoding.slots, kSquares, [](int slot) -> std::optional<Spot> {
            if (slot >= kTypes * kSquares) return std::nullopt;
            return Spot{slot / kSquares, slot % kSquares};
          })};
}

// A battle's inputs tell of units by their role and never by their tile, so the cells are kinds of
// unit: a row for each team under each mover, and a column for each role. Each kind has a block of
// features, whose first belongs to the group with the kind's number.
Grid DungeonGrid(const Encoding& encoding) {
  constexpr int kSides = 4;
  constexpr int kRoles = 8;
  constexpr int kKinds = kSides * kRoles;
  const auto block =
      static_cast<int>(std::ranges::find(encoding.groups, 1) - encoding.groups.begin());
  const int slots_per_role = encoding.slots / (2 * kRoles);
  if (block * kKinds > encoding.features || slots_per_role * 2 * kRoles != encoding.slots) {
    throw Error("version {} of the dungeon's inputs has no grid", encoding.version);
  }
  return {kSides, kRoles,
          PlacesOf(encoding.features, kKinds,
                   [&](int feature) -> std::optional<Spot> {
                     if (feature >= block * kKinds) return std::nullopt;
                     return Spot{feature % block, feature / block};
                   }),
          PlacesOf(encoding.slots, kKinds, [&](int slot) {
            // The team that acts is the mover's: the first row, or the last.
            const int actor = slot / slots_per_role;
            return Spot{slot % slots_per_role, actor < kRoles ? actor : actor + 2 * kRoles};
          })};
}

}  // namespace

Grid GridOf(const Encoding& encoding) {
  if (encoding.name == "board") return BoardGrid(encoding);
  if (encoding.name == "dungeon") return DungeonGrid(encoding);
  const auto own_plane = [](int index) { return Spot{index, 0}; };
  return {1, 1, PlacesOf(encoding.features, 1, own_plane), PlacesOf(encoding.slots, 1, own_plane)};
}

}  // namespace alea
