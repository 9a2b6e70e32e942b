#pragma once

// Which games of a series fall to one process, and which of those are left.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace alea {

// The games whose index leaves `index` when divided by `count`.
struct Shard {
  uint64_t index = 0;
  uint64_t count = 1;

  // Reads "I/N". Throws `InputError`.
  static Shard Parse(std::string_view text);

  std::string FileName() const;
};

// How the name of each file of a series in that many shards ends.
std::string ShardFileSuffix(uint64_t shards);

// The games that a shard has yet to play, in rising order.
class Backlog {
 public:
  // `games` counts those of all shards.
  Backlog(Shard shard, uint64_t games);

  // False, with nothing changed, if the game is not one of those left.
  bool MarkPlayed(uint64_t index);

  // The index of the nth game that is left, for n below `left()`.
  uint64_t IndexOf(uint64_t n) const;
  uint64_t left() const { return size_ - played_; }
  uint64_t played() const { return played_; }
  const Shard& shard() const { return shard_; }

 private:
  Shard shard_;
  // These count within the shard.
  uint64_t size_;
  uint64_t played_ = 0;
  // The first game of each stretch that is left, by the number after its last.
  std::map<uint64_t, uint64_t> stretches_;
};

}  // namespace alea
