#include "alea/selfplay/records/shard.h"

#include <vector>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_writer.h"

namespace alea {

Shard Shard::Parse(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, '/');
  const auto index = ParseNumber<uint32_t>(parts.front());
  const auto count = ParseNumber<uint32_t>(parts.back());
  if (parts.size() != 2 || !index || !count || *index >= *count) {
    throw InputError("--shard takes I/N with I from 0 to N-1, such as 0/4, not {}", Quoted(text));
  }
  return {*index, *count};
}

std::string Shard::FileName() const {
  return fmt::format("games-{:05}{}", index, ShardFileSuffix(count));
}

std::string ShardFileSuffix(uint64_t shards) {
  return fmt::format("-of-{:05}{}", shards, kRecordExtension);
}

Backlog::Backlog(Shard shard, uint64_t games)
    : shard_(shard), size_((games + shard.count - 1 - shard.index) / shard.count) {
  if (size_ > 0) stretches_[size_] = 0;
}

bool Backlog::MarkPlayed(uint64_t index) {
  const uint64_t n = index / shard_.count;
  const auto stretch = stretches_.upper_bound(n);
  if (index % shard_.count != shard_.index || stretch == stretches_.end() || n < stretch->second) {
    return false;
  }
  if (n > stretch->second) stretches_[n] = stretch->second;
  stretch->second = n + 1;
  if (stretch->second == stretch->first) stretches_.erase(stretch);
  ++played_;
  return true;
}

uint64_t Backlog::IndexOf(uint64_t n) const {
  auto stretch = stretches_.begin();
  for (; n >= stretch->first - stretch->second; ++stretch) n -= stretch->first - stretch->second;
  return shard_.index + shard_.count * (stretch->second + n);
}

}  // namespace alea
