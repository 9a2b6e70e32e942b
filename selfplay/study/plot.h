#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/study/findings.h"

namespace alea {

// Dots with their intervals along one axis, a row for each label.
struct Plot {
  struct Row {
    std::string label;
    // One for each series.
    std::vector<std::optional<Estimate>> marks;
    // Behind the first mark; 0 shows none.
    int64_t games = 0;
    // It is there for comparison, and drawn in grey.
    bool is_aside = false;
  };

  std::string title;
  Unit unit = Unit::kShare;
  // Always on the axis, and drawn as a line.
  double neutral = 0;
  // The legend. Empty for a single series.
  std::vector<std::string> series;
  std::vector<Row> rows;
};

// An image that stands alone, or inside a page.
std::string ToSvg(const Plot& plot);

// "52.1%".
std::string FormatValue(double value, Unit unit);
// "52.1% (50.3% to 53.9%)".
std::string FormatEstimate(const Estimate& estimate, Unit unit);

// `text` as valid UTF-8 that can stand in HTML or XML, attributes included.
std::string EscapeMarkup(std::string_view text);

}  // namespace alea
