#pragma once

// One series of games, split over processes that share only a folder and may stop at any time.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/records/record_writer.h"

namespace alea {

// The games whose index leaves `index` when divided by `count`.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  // Reads "I/N". Throws `InputError`.
  static Shard Parse(std::string_view text);

  std::string FileName() const;
};

// What the shards of a folder must agree on to be parts of one series.
struct ShardPlan {
  std::string rules;
  std::string white;
  std::string black;
  std::string white_model;
  std::string black_model;
  uint64_t seed = 0;
  uint64_t shards = 1;
};

// The games that a shard has yet to play, in rising order.
class Backlog {
 public:
  // `games` counts those of all shards.
  Backlog(Shard shard, uint64_t games);

  // False, with nothing changed, if the game is not one of those left.
  bool MarkPlayed(uint64_t index);

  // The index of the nth game that is left.
  uint64_t IndexOf(uint64_t n) const;
  uint64_t left() const { return gaps_.size() + size_ - next_; }
  uint64_t played() const { return size_ - left(); }
  const Shard& shard() const { return shard_; }

 private:
  Shard shard_;
  // These count within the shard. All from `next_` on are left, and so are the sorted `gaps_`.
  uint64_t size_;
  uint64_t next_ = 0;
  std::vector<uint64_t> gaps_;
};

// Throws `InputError` if `folder`, which may be missing, holds games of anything but `plan`.
void CheckShardFolder(const std::filesystem::path& folder, const ShardPlan& plan);

// Claims `folder` for `plan`, locks the shard's file, and takes the games in it off `backlog`. Cuts
// off a torn end, and tells `warn` of any damage. Throws as `CheckShardFolder` does, and if the
// shard is running elsewhere.
RecordWriter OpenShard(const std::filesystem::path& folder, const ShardPlan& plan, Backlog& backlog,
                       const std::function<void(std::string_view)>& warn);

}  // namespace alea
