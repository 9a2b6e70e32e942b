#include "alea/selfplay/study/plot.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"
#include "alea/selfplay/study/axis.h"

namespace alea {
namespace {

// In pixels. The font is monospaced, so that a label's width is known.
constexpr double kLetterWidth = 7.3;
constexpr int kRowHeight = 20;
constexpr int kAxisWidth = 340;
constexpr int kValueWidth = 190;
constexpr int kGamesWidth = 100;
constexpr int kGap = 24;
constexpr size_t kLongestLabel = 72;
// Told apart with every common colour blindness.
constexpr std::array<const char*, 2> kColours = {"#0072b2", "#d55e00"};

std::string Shortened(const std::string& label) {
  if (label.size() <= kLongestLabel) return label;
  return std::string(Prefix(label, kLongestLabel - 3)) + "...";
}

Axis AxisOf(const Plot& plot) {
  double low = plot.neutral;
  double high = plot.neutral;
  for (const Plot::Row& row : plot.rows) {
    for (const std::optional<Estimate>& mark : row.marks) {
      low = std::min(low, mark ? mark->low : low);
      high = std::max(high, mark ? mark->high : high);
    }
  }
  return {low, high};
}

class Drawing {
 public:
  explicit Drawing(const Plot& plot) : plot_(plot), axis_(AxisOf(plot)) {
    size_t letters = 0;
    for (const Plot::Row& row : plot.rows) letters = std::max(letters, Shortened(row.label).size());
    left_ = static_cast<int>(kLetterWidth * letters) + kGap;
    top_ = plot.series.empty() ? 4 : 4 + kRowHeight;
    bottom_ = top_ + kRowHeight * static_cast<int>(plot.rows.size());
  }

  std::string Svg() const {
    const bool has_games = std::ranges::any_of(plot_.rows, &Plot::Row::games);
    const int width = GamesX() + (has_games ? kGamesWidth : 0);
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" )"
        R"(viewBox="0 0 {0} {1}" font-family="monospace" font-size="12" fill="#222">)"
        R"(<title>{2}</title><rect width="{0}" height="{1}" fill="#fff"/>)",
        width, bottom_ + kRowHeight, EscapeMarkup(plot_.title));
    svg += '\n' + Ticks();
    for (size_t i = 0; i < plot_.series.size(); ++i) {
      svg += fmt::format(R"(<text x="{}" y="16" fill="{}" font-weight="bold">{}</text>)", ValueX(i),
                         kColours[i % kColours.size()], EscapeMarkup(plot_.series[i]));
    }
    for (size_t i = 0; i < plot_.rows.size(); ++i) {
      svg += '\n' + Row(plot_.rows[i], top_ + kRowHeight * static_cast<int>(i) + kRowHeight / 2);
    }
    return svg + "\n</svg>\n";
  }

 private:
  double X(double value) const { return left_ + kAxisWidth * axis_.ShareOf(value); }
  int ValueX(size_t series) const {
    return left_ + kAxisWidth + kGap + kValueWidth * static_cast<int>(series);
  }

  int GamesX() const { return ValueX(std::max<size_t>(plot_.series.size(), 1)); }

  std::string Rule(double value, const char* colour) const {
    return fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="{}"/>)", X(value), top_, bottom_, colour);
  }

  std::string Ticks() const {
    std::string svg;
    for (int64_t tick = 0; tick <= axis_.steps(); ++tick) {
      const double value = axis_.ValueAt(tick);
      const bool share = plot_.unit == Unit::kShare;
      svg += Rule(value, "#e4e4e4");
      svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g}{}</text>)", X(value),
                         bottom_ + 15, value * (share ? 100 : 1), share ? "%" : "");
    }
    return svg + Rule(plot_.neutral, "#777");
  }

  std::string Row(const Plot::Row& row, int middle) const {
    const std::string label = Shortened(row.label);
    const std::string tip =
        label == row.label ? "" : "<title>" + EscapeMarkup(row.label) + "</title>";
    std::string svg = fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}{}</text>)",
                                  left_ - kGap / 2, middle + 4, EscapeMarkup(label), tip);
    for (size_t i = 0; i < row.marks.size(); ++i) {
      if (!row.marks[i]) continue;
      const Estimate& mark = *row.marks[i];
      const int64_t y = middle + 6 * static_cast<int64_t>(i) - 3 * (std::ssize(row.marks) - 1);
      svg += fmt::format(R"(<path d="M{0:.1f} {1}H{2:.1f}" stroke="{3}" stroke-width="2"/>)"
                         R"(<circle cx="{4:.1f}" cy="{1}" r="3.5" fill="{3}"/>)"
                         R"(<text x="{5}" y="{6}">{7}</text>)",
                         X(mark.low), y, X(mark.high),
                         row.is_aside ? "#888" : kColours[i % kColours.size()], X(mark.value),
                         ValueX(i), middle + 4, FormatEstimate(mark, plot_.unit));
    }
    if (row.games == 0) return svg;
    return svg + fmt::format(R"(<text x="{}" y="{}" fill="#666">{} games</text>)", GamesX(),
                             middle + 4, WithCommas(row.games));
  }

  const Plot& plot_;
  const Axis axis_;
  int left_;
  int top_;
  int bottom_;
};

}  // namespace

std::string ToSvg(const Plot& plot) { return Drawing(plot).Svg(); }

std::string FormatValue(double value, Unit unit) {
  if (unit == Unit::kShare) return fmt::format("{:.1f}%", 100 * value);
  if (unit == Unit::kDecimal) return fmt::format("{:.1f}", value);
  return std::to_string(std::lround(value));
}

std::string FormatEstimate(const Estimate& estimate, Unit unit) {
  return fmt::format("{} ({} to {})", FormatValue(estimate.value, unit),
                     FormatValue(estimate.low, unit), FormatValue(estimate.high, unit));
}

std::string EscapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char c : AsUtf8(text)) {
    if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;
    }
  }
  return escaped;
}

}  // namespace alea
