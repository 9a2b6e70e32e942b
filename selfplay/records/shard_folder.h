#pragma once

// One series of games, split over processes that share only a folder and may stop at any time.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "alea/selfplay/records/record_writer.h"
#include "alea/selfplay/records/shard.h"

namespace alea {

// What the shards of a folder must agree on to be parts of one series.
struct ShardPlan {
  std::string rules;
  std::string white;
  std::string black;
  std::string white_model;
  std::string black_model;
  uint64_t seed = 0;
  uint64_t shards = 1;
  // As `AgentSpec::evaluator`.
  std::string white_evaluator;
  std::string black_evaluator;
  // The checksum of the rules' book, which may change under its name. Empty if they have none.
  std::string book;
  // A game's start by its index. Needed with a book, for a folder that has no checksum of it.
  std::function<std::string(uint64_t)> start_of;
};

// For `ShardPlan::book`.
std::string BookChecksum(const RuleSet& rules);

// Throws `InputError` if `folder`, which may be missing, holds games of anything but `plan`.
void CheckShardFolder(const std::filesystem::path& folder, const ShardPlan& plan);

// Claims `folder` for `plan`, locks the shard's file, and takes the games in it off `backlog`. Cuts
// off a torn end, and tells `warn` of any damage. Throws as `CheckShardFolder` does, and if the
// shard is running elsewhere.
RecordWriter OpenShard(const std::filesystem::path& folder, const ShardPlan& plan, Backlog& backlog,
                       const std::function<void(std::string_view)>& warn);

}  // namespace alea
