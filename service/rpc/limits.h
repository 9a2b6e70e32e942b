#pragma once

// What a server accepts. docs/service.md states each of these.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "alea/core/util/error.h"

namespace alea {

// In either direction. Models travel in chunks, so they may be larger.
inline constexpr int kMaxMessageBytes = 16 << 20;
// Of all of a call's headers together.
inline constexpr int kMaxHeaderBytes = 16 << 10;
// As `WireFields` counts them. A game has about 18.
inline constexpr size_t kMaxRequestFields = size_t{1} << 19;
// Of a model that a client fetches. A checkpoint holds each weight four times, so no run makes
// more.
inline constexpr size_t kMaxDownloadBytes = size_t{256} << 20;
// In one of a worker's batches.
inline constexpr int kMaxBatchGames = 4096;
inline constexpr size_t kMaxBatchLeaves = 65'536;
inline constexpr size_t kMaxBatchActions = 3'000'000;
inline constexpr size_t kMaxQueuedLeaves = 4 * kMaxBatchLeaves;
// Of a rule file or a position.
inline constexpr size_t kMaxTextBytes = size_t{256} << 10;
// Of a name, an action, an agent or an override.
inline constexpr size_t kMaxPhraseBytes = 512;
inline constexpr size_t kMaxOverrides = 256;
inline constexpr size_t kMaxHistorySteps = 20'000;
inline constexpr size_t kMaxLines = 256;
// A session keeps the tree of no larger search.
inline constexpr uint64_t kMaxSessionSims = 10'000;

// Those that an operator may change.
struct Limits {
  // Calls at once, and as many again of the streams that have no end of their own.
  int calls = 512;
  // Searches at once, each on one thread, and how many more may wait.
  int searches = 1;
  int queued_searches = 16;
  // Games whose agents are kept between calls.
  int sessions = 32;
  // Every search ends by then.
  double search_seconds = 10;
  // The largest `nodes` or `sims` that a request may ask for.
  int64_t search_nodes = 100'000'000;
  // At shutdown, how long the calls under way may go on.
  double drain_seconds = 3;
};

inline void CheckCount(std::string_view field, size_t count, size_t limit) {
  if (count > limit) throw InputError("{}: {} is above the limit of {}", field, count, limit);
}

inline void CheckLength(std::string_view field, std::string_view text, size_t limit) {
  if (text.size() > limit) {
    throw InputError("{}: {} bytes is above the limit of {}", field, text.size(), limit);
  }
}

}  // namespace alea
