#pragma once

// The settings that a search may try, with no word of what they mean.

#include <cmath>
#include <optional>
#include <vector>

namespace alea {

// One key, as a number of values.
struct Dimension {
  int levels = 2;
  // False for names, of which none is nearer to another than the rest are.
  bool ordered = true;
  // The level that the rules have now. A fraction lies between two, and it may be out of range.
  std::optional<double> origin;

  // From 0 to 1.
  double Place(double level) const { return level / (levels - 1); }
  double Distance(double a, double b) const {
    return ordered ? std::abs(Place(a) - Place(b)) : a == b ? 0 : 1;
  }
};

// A level for each dimension.
using Levels = std::vector<int>;

}  // namespace alea
