#include "alea/training/report/curve_plot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "alea/selfplay/study/axis.h"
#include "alea/selfplay/study/plot.h"

namespace alea {
namespace {

// In pixels.
constexpr int kLeft = 64;
constexpr int kTop = 12;
constexpr int kWidth = 440;
constexpr int kHeight = 320;

std::optional<Estimate> ValueAt(const Curve& curve, double x) {
  const auto after = std::ranges::lower_bound(curve, x, {}, &Measurement::x);
  if (after == curve.end()) return std::nullopt;
  if (after->x == x) return after->y;
  if (after == curve.begin()) return std::nullopt;
  const Measurement& before = after[-1];
  const double way = (x - before.x) / (after->x - before.x);
  return Estimate{std::lerp(before.y.value, after->y.value, way),
                  std::lerp(before.y.low, after->y.low, way),
                  std::lerp(before.y.high, after->y.high, way)};
}

struct Frame {
  Axis across;
  Axis up;

  double X(double value) const { return kLeft + kWidth * across.ShareOf(value); }
  double Y(double value) const { return kTop + kHeight * (1 - up.ShareOf(value)); }
  std::string At(double x, double y) const { return fmt::format("{:.1f},{:.1f} ", X(x), Y(y)); }
};

// Zero is on both axes.
Frame FrameOf(const CurvePlot& plot) {
  double right = 0;
  double low = 0;
  double high = 0;
  for (const CurvePlot::Series& series : plot.series) {
    for (const auto& [x, y] : BandOf(series.curves)) {
      right = std::max(right, x);
      low = std::min(low, y.low);
      high = std::max(high, y.high);
    }
  }
  return {{0, right}, {low, high}};
}

std::string TickLabel(double value) { return fmt::format("{:.10g}", value); }

std::string Grid(const Frame& frame) {
  std::string svg;
  for (int64_t tick = 0; tick <= frame.across.steps(); ++tick) {
    const double value = frame.across.ValueAt(tick);
    svg += fmt::format(R"(<path d="M{0:.1f} {1}v{2}" stroke="#e4e4e4"/>)"
                       R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
                       frame.X(value), kTop, kHeight, kTop + kHeight + 16, TickLabel(value));
  }
  for (int64_t tick = 0; tick <= frame.up.steps(); ++tick) {
    const double value = frame.up.ValueAt(tick);
    svg += fmt::format(R"(<path d="M{0} {1:.1f}h{2}" stroke="{3}"/>)"
                       R"(<text x="{4}" y="{1:.1f}" dy="4" text-anchor="end">{5}</text>)",
                       kLeft, frame.Y(value), kWidth, value == 0 ? "#777" : "#e4e4e4", kLeft - 6,
                       TickLabel(value));
  }
  return svg;
}

std::string Drawn(const CurvePlot::Series& series, const char* colour, const Frame& frame) {
  const Curve band = BandOf(series.curves);
  if (band.empty()) return "";
  std::string mean;
  std::string outline;
  for (const auto& [x, y] : band) {
    mean += frame.At(x, y.value);
    outline = fmt::format("{}{}{}", frame.At(x, y.low), outline, frame.At(x, y.high));
  }
  // The outline's stroke shows the interval of a lone point.
  std::string svg = fmt::format(
      R"(<g class="band" fill="{0}" stroke="{0}"><title>{1}</title>)"
      R"(<polygon points="{2}" opacity=".18"/><polyline points="{3}" fill="none" stroke-width="2"/>)",
      colour, EscapeMarkup(series.label), outline, mean);
  for (const Curve& curve : series.curves) {
    for (const auto& [x, y] : curve) {
      svg +=
          fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2"/>)", frame.X(x), frame.Y(y.value));
    }
  }
  return svg + "</g>\n";
}

}  // namespace

Curve BandOf(const std::vector<Curve>& curves) {
  std::set<double> places;
  for (const Curve& curve : curves) {
    for (const Measurement& measurement : curve) places.insert(measurement.x);
  }
  Curve band;
  for (const double x : places) {
    Estimate all = {0, HUGE_VAL, -HUGE_VAL};
    int count = 0;
    for (const Curve& curve : curves) {
      const std::optional<Estimate> y = ValueAt(curve, x);
      if (!y) continue;
      all = {all.value + y->value, std::min(all.low, y->low), std::max(all.high, y->high)};
      ++count;
    }
    band.push_back({x, {all.value / count, all.low, all.high}});
  }
  return band;
}

std::string ToSvg(const CurvePlot& plot) {
  const Frame frame = FrameOf(plot);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" )"
      R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" fill="#222">)"
      R"(<title>{3} against {2}</title><rect width="{0}" height="{1}" fill="#fff"/>)"
      R"(<text x="{4}" y="{5}" text-anchor="middle">{2}</text>)"
      R"svg(<text transform="translate(14 {6}) rotate(-90)" text-anchor="middle">{3}</text>)svg",
      kLeft + kWidth + 40, kTop + kHeight + 44, EscapeMarkup(plot.x_title),
      EscapeMarkup(plot.y_title), kLeft + kWidth / 2, kTop + kHeight + 36, kTop + kHeight / 2);
  svg += '\n' + Grid(frame) + '\n';
  for (size_t i = 0; i < plot.series.size(); ++i) {
    svg += Drawn(plot.series[i], SeriesColour(i), frame);
  }
  return svg + "</svg>\n";
}

const char* SeriesColour(size_t index) {
  // Okabe and Ito's, which are told apart with every common colour blindness.
  constexpr std::array kPalette = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                   "#e69f00", "#56b4e9", "#000000"};
  return kPalette[index % kPalette.size()];
}

}  // namespace alea
