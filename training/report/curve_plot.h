#pragma once

#include <string>
#include <vector>

#include "alea/selfplay/match/estimate.h"

namespace alea {

struct Measurement {
  double x = 0;
  Estimate y;
};

// In the order of x.
using Curve = std::vector<Measurement>;

// At every x of the curves: the mean of those that reach it, joined by straight lines, from the
// lowest of their intervals to the highest.
Curve BandOf(const std::vector<Curve>& curves);

// Each series is drawn as one band, with a dot for each measurement.
struct CurvePlot {
  struct Series {
    std::string label;
    std::vector<Curve> curves;
  };

  std::string x_title;
  std::string y_title;
  std::vector<Series> series;
};

std::string ToSvg(const CurvePlot& plot);
// Of the series with this index.
const char* SeriesColour(size_t index);

}  // namespace alea
