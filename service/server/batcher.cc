#include "alea/service/server/batcher.h"

#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"

namespace alea {
namespace {

// A GPU gains little from more, and the callers at the front would wait longer.
constexpr size_t kPassLeaves = 4096;

void Append(const LeafBatch& leaves, LeafBatch& merged) {
  for (size_t leaf = 1; leaf <= leaves.size(); ++leaf) {
    merged.feature_starts.push_back(merged.features.size() + leaves.feature_starts[leaf]);
    merged.key_starts.push_back(merged.keys.size() + leaves.key_starts[leaf]);
  }
  merged.features.insert(merged.features.end(), leaves.features.begin(), leaves.features.end());
  merged.keys.insert(merged.keys.end(), leaves.keys.begin(), leaves.keys.end());
}

}  // namespace

void Batcher::Evaluate(const BatchEvaluator& evaluator, const LeafBatch& leaves,
                       Predictions& predictions, const Caller& caller) {
  if (leaves.size() == 0) {
    predictions = {};
    return;
  }
  Job job{evaluator, leaves, predictions};
  std::unique_lock lock(mutex_);
  for (int left = threads_.empty() ? count_threads_() : 0; left > 0; --left) {
    threads_.emplace_back([this](const std::stop_token& stop) { Serve(stop); });
  }
  if (totals_.queued_leaves + leaves.size() > kMaxQueuedLeaves) {
    throw Busy("{} leaves are waiting already; try again soon", totals_.queued_leaves);
  }
  totals_.queued_leaves += leaves.size();
  queue_.push_back(&job);
  arrived_.notify_one();
  while (!job.finished.wait_for(lock, Caller::kLookEvery, [&] { return job.done; })) {
    if (job.taken || !caller.is_gone()) continue;
    queue_.remove(&job);
    totals_.queued_leaves -= leaves.size();
    throw Unreachable("the call ended while it waited for the model");
  }
  if (job.failure) std::rethrow_exception(job.failure);
}

Batcher::Totals Batcher::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

void Batcher::Serve(const std::stop_token& stop) {
  LeafBatch merged;
  Predictions answers;
  std::unique_lock lock(mutex_);
  while (arrived_.wait(lock, stop, [&] { return !queue_.empty(); })) {
    const std::vector<Job*> jobs = TakePass();
    lock.unlock();
    std::exception_ptr failure;
    try {
      RunPass(jobs, merged, answers);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    for (Job* job : jobs) {
      job->failure = failure;
      job->done = true;
      job->finished.notify_one();
    }
  }
}

std::vector<Batcher::Job*> Batcher::TakePass() {
  std::vector<Job*> jobs;
  size_t leaves = 0;
  for (Job* job : queue_) {
    job->taken = jobs.empty() || (&job->evaluator == &jobs.front()->evaluator &&
                                  leaves + job->leaves.size() <= kPassLeaves);
    if (!job->taken) continue;
    jobs.push_back(job);
    leaves += job->leaves.size();
  }
  queue_.remove_if([](const Job* job) { return job->taken; });
  totals_.queued_leaves -= leaves;
  totals_.requests += std::ssize(jobs);
  ++totals_.passes;
  return jobs;
}

void Batcher::RunPass(const std::vector<Job*>& jobs, LeafBatch& merged, Predictions& answers) {
  const BatchEvaluator& evaluator = jobs.front()->evaluator;
  if (jobs.size() == 1) return evaluator.Evaluate(jobs.front()->leaves, jobs.front()->predictions);
  merged.Clear();
  for (const Job* job : jobs) Append(job->leaves, merged);
  evaluator.Evaluate(merged, answers);
  const float* values = answers.mover_values.data();
  const float* logits = answers.logits.data();
  for (const Job* job : jobs) {
    job->predictions.mover_values.assign(values, values + job->leaves.size());
    job->predictions.logits.assign(logits, logits + job->leaves.keys.size());
    values += job->leaves.size();
    logits += job->leaves.keys.size();
  }
}

}  // namespace alea
