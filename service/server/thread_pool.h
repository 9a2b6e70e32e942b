#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

namespace alea {

// Threads for jobs that block, which neither TBB's threads nor gRPC's may do. It starts one when
// none is idle, and keeps it. Destruction waits for every job. Thread-safe.
class ThreadPool {
 public:
  // With `most_threads` busy, a job waits.
  explicit ThreadPool(size_t most_threads) : most_threads_(most_threads) {}

  // Throws `std::system_error`, and drops the job, if the system has no thread to give.
  void Run(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    if (idle_ <= jobs_.size() && threads_.size() < most_threads_) {
      threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
      ++idle_;
    }
    jobs_.push_back(std::move(job));
    lock.unlock();
    arrived_.notify_one();
  }

 private:
  void Work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (arrived_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      --idle_;
      lock.unlock();
      job();
      lock.lock();
      ++idle_;
    }
  }

  const size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<std::function<void()>> jobs_;
  size_t idle_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace alea
