#pragma once

// What `records stats` says of roguelike runs.

#include <string>

#include "alea/selfplay/records/run_stats.h"
#include "alea/tools/cli/json.h"

namespace alea::cli {

// There must be at least one run.
Json RunsJson(const RunStats& stats);
std::string RunsText(const RunStats& stats);

}  // namespace alea::cli
