#include "alea/training/report/curve_plot.h"

#include <array>
#include <vector>

#include <gmock/gmock.h>

namespace alea {
namespace {

TEST(CurvePlot, ABandIsTheMeanOfItsCurvesAndCoversTheirIntervals) {
  const Curve shorter = {{0, {0, -10, 10}}, {10, {100, 80, 120}}};
  const Curve longer = {{0, {20, 0, 40}}, {20, {60, 40, 80}}};
  std::vector<std::array<double, 4>> band;
  for (const auto& [x, y] : BandOf({shorter, longer})) band.push_back({x, y.value, y.low, y.high});
  const std::vector<std::array<double, 4>> expected = {
      {0, 10, -10, 40}, {10, 70, 20, 120}, {20, 60, 40, 80}};
  EXPECT_EQ(band, expected);
}

}  // namespace
}  // namespace alea
