#include "alea/tools/study/balance_report.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "alea/core/util/text.h"
#include "alea/selfplay/study/plot.h"
#include "alea/tools/cli/match_report.h"

namespace alea::cli {
namespace {

constexpr int kRowsForAKey = 6;

// A number stays one.
Json ValueJson(const std::string& text) {
  const Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  return value.is_primitive() && !value.is_discarded() && !value.is_null() ? value : Json(text);
}

std::string RangeText(const VariedKey& key) {
  if (!key.dimension.ordered) return fmt::format("among {}", fmt::join(key.values, ", "));
  return fmt::format("from {} to {}", key.values.front(), key.values.back());
}

Plot KeyPlot(const BalanceReport& report, size_t target, size_t place) {
  const VariedKey& key = report.keys[place];
  const int answer = report.balance.levels[place];
  const int last = key.dimension.levels - 1;
  std::set<int> shown = {answer};
  const int rows = key.dimension.ordered ? kRowsForAKey - 1 : last;
  for (int row = 0; row <= rows; ++row) shown.insert((2 * row * last + rows) / (2 * rows));
  Plot plot = {key.key, report.targets[target].unit(), report.targets[target].aim.value};
  Levels levels = report.balance.levels;
  for (const int level : shown) {
    levels[place] = level;
    plot.rows.push_back({fmt::format("{} = {}", key.key, key.values[level]),
                         {report.balance.surfaces[target].At(levels)}});
    plot.rows.back().is_aside = level != answer;
  }
  return plot;
}

}  // namespace

bool BalanceReport::IsReached() const {
  return std::ranges::all_of(targets,
                             [&](const Target& one) { return one.IsMetBy(fresh.figures); });
}

std::vector<std::string> BalanceReport::Sentences() const {
  std::vector<std::string> sentences = {
      IsReached() ? "These settings meet the targets."
      : !balance.reachable
          ? "No setting within the ranges meets the targets. These come nearest."
          : "The search chose these settings, but fresh games do not confirm them. "
            "More --games would tell more."};
  for (size_t i = 0; i < keys.size(); ++i) {
    const VariedKey& key = keys[i];
    const auto [low, high] = balance.intervals[i];
    std::string text = fmt::format("{} = {}", key.key, key.values[balance.levels[i]]);
    if (key.dimension.origin == balance.levels[i]) {
      text += ", as it was";
    } else if (!key.original.empty()) {
      text += ", where it was " + key.original;
    }
    if (low < high) text += fmt::format(" ({} to {} could do)", key.values[low], key.values[high]);
    sentences.push_back(text + '.');
  }
  for (const Target& target : targets) {
    const std::optional<Figure> figure = target.FigureIn(fresh.figures);
    sentences.push_back(
        fmt::format("In fresh games {} is {}, for a target of {}.", target.Name(),
                    figure ? FormatEstimate(figure->estimate, target.unit()) : "not seen",
                    FormatValue(target.aim.value, target.unit())));
  }
  return sentences;
}

Json BalanceReport::ToJson() const {
  Json json = {
      {"settings", Json::object()}, {"reached", IsReached()}, {"reachable", balance.reachable}};
  for (size_t i = 0; i < targets.size(); ++i) {
    Json& entry = json["targets"][targets[i].Name()];
    entry = {{"target", targets[i].aim.value},
             {"tolerance", Rounded(targets[i].aim.tolerance)},
             {"met", targets[i].IsMetBy(fresh.figures)}};
    AddEstimate("predicted", balance.surfaces[i].At(balance.levels), entry);
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    const VariedKey& key = keys[i];
    json["settings"][key.key] = ValueJson(key.values[balance.levels[i]]);
    json["keys"][key.key] = {{"original", key.original.empty() ? Json() : ValueJson(key.original)},
                             {"low", ValueJson(key.values[balance.intervals[i].first])},
                             {"high", ValueJson(key.values[balance.intervals[i].second])}};
  }
  for (const auto& [key, effect] : effects) {
    Json entry = {{"key", key.key},
                  {"from", ValueJson(key.values.front())},
                  {"to", ValueJson(key.values.back())}};
    AddEstimate("effect", effect, entry);
    json["effects"].push_back(entry);
  }
  return json;
}

std::string BalanceReport::Comment() const {
  std::string comment;
  for (const std::string& sentence : Sentences()) comment += "# " + Printable(sentence) + '\n';
  return comment + '\n';
}

std::string BalanceReport::EffectsTable() const {
  std::vector<std::vector<std::string>> rows = {{"key", "range", "change in " + targets[0].Name()}};
  for (const auto& [key, effect] : effects) {
    rows.push_back(
        {Printable(key.key), Printable(RangeText(key)), FormatEstimate(effect, targets[0].unit())});
  }
  return FormatTable(rows, "l");
}

std::string BalanceReport::Preface() const {
  std::string html = "<h2>Balance</h2>\n<ul class=\"verdict\">\n";
  for (const std::string& sentence : Sentences()) html += "<li>" + EscapeMarkup(sentence) + '\n';
  return html + "</ul>\n";
}

std::string BalanceReport::Plots() const {
  Plot ranking = {"The keys by their effect", targets[0].unit()};
  for (const auto& [key, effect] : effects) {
    ranking.rows.push_back({key.key + ' ' + RangeText(key), {effect}});
  }
  std::string html = fmt::format(
      "<section id=\"keys\"><h2>{}</h2><p>The change in {} from one end of a key's range to the "
      "other.</p>\n{}",
      ranking.title, EscapeMarkup(targets[0].Name()), ToSvg(ranking));
  for (size_t target = 0; target < targets.size(); ++target) {
    html += fmt::format(
        "<h2>What each key does to {}</h2><p>From the fit to the search's games, with the other "
        "keys "
        "at their settings. The dark line is the target, and the blue row the setting.</p>\n",
        EscapeMarkup(targets[target].Name()));
    for (size_t key = 0; key < keys.size(); ++key) html += ToSvg(KeyPlot(*this, target, key));
  }
  return html + "</section>\n";
}

}  // namespace alea::cli
