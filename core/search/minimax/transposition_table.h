#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include "alea/core/search/minimax/score.h"

namespace alea::minimax {

// Stands for an action in tables. It is only ever matched against legal actions, so two actions
// with one tag cost time and nothing else.
using ActionTag = uint16_t;
inline constexpr ActionTag kNoTag = UINT16_MAX;

template <typename Action>
ActionTag TagOf(Action action) {
  const uint32_t code = action.Code();
  return static_cast<ActionTag>(code ^ (code >> 16) * 0x9E37);
}

// What earlier searches found out about states in which a player acts. Rolls are never stored: a
// roll's bounds follow from those of its outcomes, whatever window it was reached with.
//
// Threads share it without locks. An entry that two of them wrote at once fails its check.
class TranspositionTable {
 public:
  static constexpr int kNoteBits = 26;

  struct Entry {
    Score score;
    // The searcher's own, a signed number of `kNoteBits`.
    int32_t note;
    ActionTag best;
    uint8_t depth;
    bool is_lower_bound;
    bool is_upper_bound;

    bool Settles(Window window) const {
      return (is_lower_bound && (is_upper_bound || score >= window.beta)) ||
             (is_upper_bound && score <= window.alpha);
    }
  };

  // Call before each search. Grows, and then forgets, if `entries` need more room than there is
  // and `most_bytes` allows it.
  void BeginSearch(uint64_t entries, size_t most_bytes);
  // Gives the memory back, so that what follows does not depend on the size reached so far.
  void Clear();

  void Prefetch(uint64_t hash) const { __builtin_prefetch(BucketOf(hash)); }

  std::optional<Entry> Find(uint64_t hash) const {
    Slot* bucket = BucketOf(hash);
    for (int i = 0; i < kBucketSize; ++i) {
      const Slot slot = Load(bucket[i]);
      if (!Holds(slot, hash)) continue;
      return Entry{.score = Signed(slot.data),
                   .note = Signed(slot.key),
                   .best = static_cast<ActionTag>(slot.data >> kBestShift),
                   .depth = DepthOf(slot),
                   .is_lower_bound = (slot.data >> kLowerShift & 1) != 0,
                   .is_upper_bound = (slot.data >> kUpperShift & 1) != 0};
    }
    return std::nullopt;
  }

  // Replaces the state's own entry, or else the oldest and shallowest of its bucket.
  void Store(uint64_t hash, const Entry& entry);

 private:
  // `key` holds the hash's high bits and the note. In memory it is mixed with `data`.
  struct Slot {
    uint64_t key;
    uint64_t data;
  };

  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  static constexpr int kBucketSize = 4;
  static constexpr uint64_t kLowMask = (uint64_t{1} << kNoteBits) - 1;
  static constexpr int kLowerShift = 26;
  static constexpr int kUpperShift = 27;
  static constexpr int kBestShift = 32;
  static constexpr int kDepthShift = 48;
  static constexpr int kAgeShift = 56;

  static int32_t Signed(uint64_t word) {
    return static_cast<int32_t>(word << (32 - kNoteBits)) >> (32 - kNoteBits);
  }
  static uint8_t DepthOf(Slot slot) { return static_cast<uint8_t>(slot.data >> kDepthShift); }
  static uint64_t Seal(uint64_t data) { return data * 0x9E3779B97F4A7C15; }
  static bool Holds(Slot slot, uint64_t hash) {
    return (slot.key ^ hash) <= kLowMask && slot.data != 0;
  }
  static Slot Load(Slot& slot) {
    const uint64_t data = std::atomic_ref(slot.data).load(std::memory_order_relaxed);
    return {std::atomic_ref(slot.key).load(std::memory_order_relaxed) ^ Seal(data), data};
  }

  Slot* BucketOf(uint64_t hash) const { return slots_ + (hash & (buckets_ - 1)) * kBucketSize; }

  std::unique_ptr<void, Free> memory_;
  // The first cache line of `memory_`.
  Slot* slots_ = nullptr;
  size_t buckets_ = 0;
  uint8_t age_ = 0;
};

}  // namespace alea::minimax
