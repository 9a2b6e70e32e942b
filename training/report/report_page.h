#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/training/report/run_summary.h"

namespace alea {

// Runs with the same rules, rated on one scale.
struct Comparison {
  std::vector<RunSummary> runs;
  // The agents, as typed: the one that played the models, and the one that is rated 0.
  std::string search;
  std::string opponent;
  int64_t games = 0;

  // The places of the runs that differ only in their seed, for each set of settings.
  std::vector<std::vector<size_t>> Bands() const;
  // The keys of the settings that are not the same in all runs.
  std::vector<std::string> Differences() const;
};

// One page, which loads nothing. Names come from users, and stay text.
std::string ReportHtml(std::span<const Comparison> comparisons);
// Whether `ReportHtml` wrote the page that begins so.
bool IsReportHtml(std::string_view head);

}  // namespace alea
