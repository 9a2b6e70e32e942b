#pragma once

#include <functional>
#include <latch>
#include <thread>
#include <vector>

namespace alea::test {

inline constexpr int kThreads = 6;

// Runs `work` on `kThreads` threads that set off together, and waits for them.
inline void Together(const std::function<void(int thread)>& work) {
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) {
    threads.emplace_back([&, thread] {
      start.arrive_and_wait();
      work(thread);
    });
  }
}

}  // namespace alea::test
