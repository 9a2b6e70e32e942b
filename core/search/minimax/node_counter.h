#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <utility>

#include "alea/core/search/search_config.h"
#include "alea/core/util/stopwatch.h"

namespace alea::minimax {

// Counts one thread's nodes, and says when its search must end.
class NodeCounter {
 public:
  void Start(Budget budget, std::stop_token stop) {
    budget_ = budget;
    stop_ = std::move(stop);
    stopwatch_.Restart();
    nodes_.store(0, std::memory_order_relaxed);
    spent_ = false;
  }

  // False, and counts nothing, once the budget is spent.
  bool Count() {
    if (spent_) return false;
    const uint64_t count = nodes() + 1;
    nodes_.store(count, std::memory_order_relaxed);
    if (count == budget_.nodes || count % kNodesPerLook == 0) [[unlikely]] {
      spent_ = count == budget_.nodes || stop_.stop_requested() ||
               (budget_.seconds > 0 && stopwatch_.Seconds() >= budget_.seconds);
    }
    return !spent_;
  }

  bool spent() const { return spent_; }
  // Other threads may read it.
  uint64_t nodes() const { return nodes_.load(std::memory_order_relaxed); }

 private:
  // Few enough that even rollouts keep to the time within a few milliseconds.
  static constexpr uint64_t kNodesPerLook = 64;

  Budget budget_;
  std::stop_token stop_;
  Stopwatch stopwatch_;
  std::atomic<uint64_t> nodes_ = 0;
  bool spent_ = false;
};

}  // namespace alea::minimax
