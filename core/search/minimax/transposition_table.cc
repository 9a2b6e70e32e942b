#include "alea/core/search/minimax/transposition_table.h"

#include <algorithm>
#include <bit>
#include <climits>

#include <sys/mman.h>

#include "alea/core/util/error.h"

namespace alea::minimax {
namespace {

// With small pages, nearly every look-up would first miss in the processor's table of pages.
void AskForHugePages(void* memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

void TranspositionTable::BeginSearch(uint64_t entries, size_t most_bytes) {
  constexpr size_t kBucketBytes = kBucketSize * sizeof(Slot);
  ++age_;
  const size_t buckets = std::min(std::bit_ceil(entries / kBucketSize + 1),
                                  std::bit_floor(std::max<size_t>(1, most_bytes / kBucketBytes)));
  if (buckets <= buckets_) return;
  Clear();
  // The system zeroes a large block page by page as it is used, so a short search never waits.
  size_t bytes = (buckets + 1) * kBucketBytes;
  memory_.reset(std::calloc(bytes, 1));
  if (!memory_) throw Error("no memory for a table of {} MB; lower memory_mb", bytes >> 20);
  void* first = memory_.get();
  slots_ = static_cast<Slot*>(std::align(kBucketBytes, buckets * kBucketBytes, first, bytes));
  buckets_ = buckets;
  AskForHugePages(slots_, buckets * kBucketBytes);
}

void TranspositionTable::Clear() {
  memory_.reset();
  slots_ = nullptr;
  buckets_ = 0;
  age_ = 0;
}

void TranspositionTable::Store(uint64_t hash, const Entry& entry) {
  Slot* const bucket = BucketOf(hash);
  Slot* victim = bucket;
  int least_worth = INT_MAX;
  for (int i = 0; i < kBucketSize; ++i) {
    const Slot slot = Load(bucket[i]);
    const auto searches_ago = static_cast<uint8_t>(age_ - (slot.data >> kAgeShift));
    const int worth = Holds(slot, hash) ? INT_MIN
                      : slot.data == 0  ? INT_MIN + 1
                                        : DepthOf(slot) - 4 * searches_ago;
    if (worth >= least_worth) continue;
    least_worth = worth;
    victim = &bucket[i];
  }
  const uint64_t data = (static_cast<uint64_t>(entry.score) & kLowMask) |
                        uint64_t{entry.is_lower_bound} << kLowerShift |
                        uint64_t{entry.is_upper_bound} << kUpperShift |
                        uint64_t{entry.best} << kBestShift | uint64_t{entry.depth} << kDepthShift |
                        uint64_t{age_} << kAgeShift;
  const uint64_t key = (hash & ~kLowMask) | (static_cast<uint64_t>(entry.note) & kLowMask);
  std::atomic_ref(victim->key).store(key ^ Seal(data), std::memory_order_relaxed);
  std::atomic_ref(victim->data).store(data, std::memory_order_relaxed);
}

}  // namespace alea::minimax
