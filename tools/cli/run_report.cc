#include "alea/tools/cli/run_report.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "alea/core/util/text.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

double Share(int64_t part, int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

// A map's entries, from the highest count down.
template <typename Value, typename CountOf>
auto Commonest(const std::map<std::string, Value>& map, CountOf count_of) {
  std::vector<std::pair<std::string, Value>> entries(map.begin(), map.end());
  std::ranges::stable_sort(entries, std::greater(),
                           [&](const auto& entry) { return std::invoke(count_of, entry.second); });
  return entries;
}

}  // namespace

Json RunsJson(const RunStats& stats) {
  Json json = {{"count", stats.runs},
               {"finished", stats.finished},
               {"floors", Json::array()},
               {"killers", stats.killers},
               {"items", Json::object()}};
  for (const RunStats::Floor& floor : stats.floors) {
    json["floors"].push_back({{"floor", json["floors"].size() + 1},
                              {"entered", floor.entered},
                              {"survived", floor.survived},
                              {"slain", floor.slain},
                              {"stalled", floor.stalled},
                              {"survived_share", Share(floor.survived, stats.runs)}});
  }
  for (const auto& [name, holders] : stats.items) {
    json["items"][name] = {{"held", holders.runs}, {"finished", holders.finished}};
  }
  return json;
}

std::string RunsText(const RunStats& stats) {
  Rows floors = {{"floor", "entered", "slain", "stalled", "survive it", "of all runs"}};
  for (const RunStats::Floor& floor : stats.floors) {
    floors.push_back({fmt::format("  {}", floors.size()), WithCommas(floor.entered),
                      WithCommas(floor.slain), WithCommas(floor.stalled),
                      floor.entered > 0 ? Percent(Share(floor.survived, floor.entered)) : "-",
                      Percent(Share(floor.survived, stats.runs))});
  }
  Rows killers = {{"slain by", "runs", "of all runs"}};
  for (const auto& [name, count] : Commonest(stats.killers, std::identity())) {
    killers.push_back({"  " + name, WithCommas(count), Percent(Share(count, stats.runs))});
  }
  Rows items = {{"held at the end", "runs", "of all runs", "finished"}};
  for (const auto& [name, holders] : Commonest(stats.items, &RunStats::Holders::runs)) {
    items.push_back({"  " + name, WithCommas(holders.runs),
                     Percent(Share(holders.runs, stats.runs)),
                     Percent(Share(holders.finished, holders.runs))});
  }
  std::string text;
  for (const Rows* rows : {&floors, &killers, &items}) {
    if (rows->size() > 1) text += '\n' + FormatTable(*rows);
  }
  return text;
}

}  // namespace alea::cli
