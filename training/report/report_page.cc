#include "alea/training/report/report_page.h"

#include <algorithm>
#include <functional>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "alea/core/util/text.h"
#include "alea/selfplay/study/page_assets.h"
#include "alea/selfplay/study/plot.h"
#include "alea/training/report/curve_plot.h"

namespace alea {
namespace {

constexpr std::string_view kReportTitle = "<title>Alea learning curves</title>\n";

using Band = std::vector<size_t>;
using Place = std::function<std::optional<double>(const CurvePoint&)>;

std::string SettingOf(const RunSummary& run, const std::string& key) {
  const auto found = run.settings.find(key);
  return found == run.settings.end() ? "none" : found->second;
}

std::string LabelOf(const Comparison& comparison, const Band& band) {
  std::vector<std::string> names;
  for (const size_t run : band) names.push_back(comparison.runs[run].name);
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string Chart(const Comparison& comparison, const char* title, const Place& place) {
  CurvePlot plot = {title, "Elo"};
  bool has_points = false;
  for (const Band& band : comparison.Bands()) {
    plot.series.push_back({LabelOf(comparison, band)});
    for (const size_t run : band) {
      Curve& curve = plot.series.back().curves.emplace_back();
      for (const CurvePoint& point : comparison.runs[run].points) {
        if (const std::optional<double> x = place(point)) curve.push_back({*x, point.elo});
      }
      std::ranges::stable_sort(curve, {}, &Measurement::x);
      has_points = has_points || !curve.empty();
    }
  }
  return has_points ? ToSvg(plot) : "";
}

std::optional<double> CpuMinutesOf(const CurvePoint& point) {
  return point.cpu_seconds ? std::optional(*point.cpu_seconds / 60) : std::nullopt;
}

std::string Cells(const CurvePoint& point) {
  const std::optional<double> minutes = CpuMinutesOf(point);
  return fmt::format("<td>{}<td>{}<td>{}<td>{}\n", WithCommas(point.games), WithCommas(point.steps),
                     minutes ? fmt::format("{:.2f}", *minutes) : "not recorded",
                     FormatEstimate(point.elo, Unit::kWhole));
}

// It is also the legend.
std::string SettingsTable(const Comparison& comparison) {
  const std::vector<Band> bands = comparison.Bands();
  std::string html = comparison.Differences().empty() ? "<table>\n<tr><th>runs"
                                                      : "<table>\n<tr><th>settings that differ";
  for (size_t i = 0; i < bands.size(); ++i) {
    html += fmt::format(R"(<th style="color:{}">&#9632; {})", SeriesColour(i),
                        EscapeMarkup(LabelOf(comparison, bands[i])));
  }
  for (const std::string& key : comparison.Differences()) {
    html += "\n<tr><td>" + EscapeMarkup(key);
    for (const Band& band : bands) {
      html += "<td>" + EscapeMarkup(SettingOf(comparison.runs[band.front()], key));
    }
  }
  return html + "\n</table>\n";
}

std::string Section(const Comparison& comparison) {
  constexpr std::string_view kColumns = "<th>games<th>steps<th>CPU-minutes<th>Elo\n";
  const RuleSet& rules = comparison.runs.front().variant->rules();
  std::string last;
  std::string every;
  for (const RunSummary& run : comparison.runs) {
    const std::string row = "<tr><td>" + EscapeMarkup(run.name) + "<td>";
    last +=
        row + (run.seed ? std::to_string(*run.seed) : "not recorded") + Cells(run.points.back());
    for (const CurvePoint& point : run.points) {
      every += row + EscapeMarkup(point.model_id) + Cells(point);
    }
  }
  return fmt::format(
      "<section><h2>{}</h2><p>Each model played as {}. Zero is {}. The ratings rest on {} "
      "games.</p>\n"
      "{}{}\n{}"
      "<h3>Last models</h3>\n<table>\n<tr><th>run<th>seed{}{}</table>\n"
      "<details><summary>Every model</summary><table>\n<tr><th>run<th>model{}{}</table></details>\n"
      "<details><summary>Rules</summary><pre>{}</pre></details></section>\n",
      EscapeMarkup(rules.name), EscapeMarkup(comparison.search), EscapeMarkup(comparison.opponent),
      WithCommas(comparison.games),
      Chart(comparison, "games", [](const CurvePoint& point) { return point.games; }),
      Chart(comparison, "CPU-minutes", CpuMinutesOf), SettingsTable(comparison), kColumns, last,
      kColumns, every, EscapeMarkup(rules.toml));
}

}  // namespace

std::vector<Band> Comparison::Bands() const {
  std::vector<Band> bands;
  for (size_t run = 0; run < runs.size(); ++run) {
    const auto same = std::ranges::find_if(
        bands, [&](const Band& band) { return runs[band.front()].settings == runs[run].settings; });
    (same == bands.end() ? bands.emplace_back() : *same).push_back(run);
  }
  return bands;
}

std::vector<std::string> Comparison::Differences() const {
  std::map<std::string, std::string> all;
  for (const RunSummary& run : runs) all.insert(run.settings.begin(), run.settings.end());
  std::vector<std::string> keys;
  for (const auto& setting : all) {
    const auto differs = [&](const RunSummary& run) {
      return SettingOf(run, setting.first) != setting.second;
    };
    if (std::ranges::any_of(runs, differs)) keys.push_back(setting.first);
  }
  return keys;
}

std::string ReportHtml(std::span<const Comparison> comparisons) {
  std::string html = fmt::format(
      "{}{}<h1>Learning curves</h1>\n<p>A dot is a saved model. Runs that differ only in their "
      "seed "
      "share a line, their mean, and a band, which covers the 95% interval of each. CPU time is "
      "that of the learner and its workers.</p>\n",
      kPageHead, kReportTitle);
  for (const Comparison& comparison : comparisons) html += Section(comparison);
  return html + "</html>\n";
}

bool IsReportHtml(std::string_view head) { return head.find(kReportTitle) != head.npos; }

}  // namespace alea
