#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/service/server/caller.h"

namespace alea {

// Merges the batches of many callers, for an evaluator that costs much the same for one leaf as
// for a thousand. Nobody waits for company: a pass takes whatever came during the one before.
// Thread-safe.
class Batcher {
 public:
  struct Totals {
    int64_t requests = 0;
    int64_t passes = 0;
    size_t queued_leaves = 0;
  };

  // `count_threads` is asked at the first batch, so a server without such a model starts none.
  explicit Batcher(std::function<int()> count_threads) : count_threads_(std::move(count_threads)) {}

  // Throws `Busy` while the queue is full, `Unreachable` if the caller leaves before its turn, and
  // whatever `evaluator` throws.
  void Evaluate(const BatchEvaluator& evaluator, const LeafBatch& leaves, Predictions& predictions,
                const Caller& caller);

  Totals totals() const;

 private:
  // It lives on its caller's stack.
  struct Job {
    const BatchEvaluator& evaluator;
    const LeafBatch& leaves;
    Predictions& predictions;
    bool taken = false;
    bool done = false;
    std::exception_ptr failure;
    std::condition_variable finished;
  };

  void Serve(const std::stop_token& stop);
  // The oldest job, and those for the same evaluator that fit in a pass with it.
  std::vector<Job*> TakePass();
  static void RunPass(const std::vector<Job*>& jobs, LeafBatch& merged, Predictions& answers);

  const std::function<int()> count_threads_;
  mutable std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::list<Job*> queue_;
  Totals totals_;
  std::vector<std::jthread> threads_;
};

}  // namespace alea
