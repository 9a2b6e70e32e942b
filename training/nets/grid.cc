#include "alea/training/nets/grid.h"

#include <algorithm>
#include <optional>

namespace alea {
namespace {

Places PlacesOf(const std::vector<std::optional<GridLayout::Spot>>& spots, int cells) {
  Places places;
  for (const auto& spot : spots) {
    if (spot) places.planes = std::max(places.planes, spot->plane + 1);
  }
  int globals = 0;
  for (const auto& spot : spots) {
    places.indices.push_back(spot ? spot->plane * cells + spot->cell
                                  : places.planes * cells + globals++);
  }
  places.globals = std::max(globals, 1);
  return places;
}

GridLayout OneCell(const Encoding& encoding) {
  GridLayout layout;
  for (int i = 0; i < encoding.features; ++i) layout.features.emplace_back(GridLayout::Spot{i, 0});
  for (int i = 0; i < encoding.slots; ++i) layout.slots.emplace_back(GridLayout::Spot{i, 0});
  return layout;
}

}  // namespace

Grid GridOf(const Encoding& encoding) {
  const GridLayout layout = encoding.grid ? *encoding.grid : OneCell(encoding);
  const int cells = layout.rows * layout.columns;
  return {layout.rows, layout.columns, PlacesOf(layout.features, cells),
          PlacesOf(layout.slots, cells)};
}

}  // namespace alea
