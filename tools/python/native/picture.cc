#include "alea/tools/python/native/picture.h"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "alea/selfplay/study/plot.h"

namespace alea::python {
namespace {

constexpr int kCell = 40;
constexpr int kLine = 16;

std::string Square(int x, int y, std::string_view colour) {
  return fmt::format(R"(<rect x="{0}" y="{1}" width="{2}" height="{2}" fill="{3}"/>)", x, y, kCell,
                     colour);
}

std::string Label(int x, int y, std::string_view style, std::string_view text) {
  return fmt::format(R"(<text x="{}" y="{}" {}>{}</text>)", x, y, style, EscapeMarkup(text));
}

std::string ThingAt(int x, int y, const Scene::Thing& thing) {
  using Kind = Scene::Thing::Kind;
  if (thing.kind == Kind::kWall) return Square(x, y, "#454a4e");
  const char* paint = thing.kind == Kind::kWhite   ? R"(fill="#fff" stroke="#222" stroke-width="2")"
                      : thing.kind == Kind::kBlack ? R"(fill="#1b1b1b")"
                                                   : R"(fill="#7d3c00")";
  const bool is_letter = thing.symbol.size() == 1;
  // The selector keeps a figurine from being drawn as an emoji.
  std::string drawn =
      Label(x + kCell / 2, y + (is_letter ? 29 : 32),
            fmt::format(R"(font-size="{}" text-anchor="middle" {})", is_letter ? 26 : 34, paint),
            thing.symbol + (is_letter ? "" : "\uFE0E"));
  if (thing.max_health > 0) {
    drawn += Label(x + kCell - 1, y + 10, R"(text-anchor="end" fill="#b3261e")",
                   std::to_string(thing.health));
  }
  return fmt::format("<g><title>{}</title>{}</g>", EscapeMarkup(thing.name), drawn);
}

}  // namespace

std::string SvgOf(const Scene& scene) {
  const auto left = [&](int cell) { return kLine + cell % scene.columns * kCell; };
  const auto top = [&](int cell) { return (scene.rows - 1 - cell / scene.columns) * kCell; };
  int width = kLine + scene.columns * kCell;
  int height = kLine + scene.rows * kCell;
  std::string body;
  for (int cell = 0; cell < scene.columns * scene.rows; ++cell) {
    const int column = cell % scene.columns;
    const int row = cell / scene.columns;
    body += Square(left(cell), top(cell), (column + row) % 2 == 0 ? "#a9b594" : "#eadfc8");
    if (column == 0) body += Label(1, top(cell) + 24, "", std::to_string(row + 1));
    const char file = static_cast<char>('a' + column);
    if (row == 0) body += Label(left(cell) + 17, height - 4, "", {&file, 1});
  }
  for (const Scene::Thing& thing : scene.things) {
    body += ThingAt(left(thing.cell), top(thing.cell), thing);
  }
  for (const std::string& note : scene.notes) {
    for (const auto line : std::views::split(note, '\n')) {
      height += kLine;
      width = std::max(width, 7 * static_cast<int>(line.size()));
      body += Label(1, height - 4, R"(font-family="monospace" xml:space="preserve")",
                    {line.begin(), line.end()});
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-size="11" )"
      R"(font-family="DejaVu Sans, sans-serif" paint-order="stroke">)"
      R"(<rect width="100%" height="100%" fill="#fff"/>{}</svg>)",
      width, height, body);
}

}  // namespace alea::python
