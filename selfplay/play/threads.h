#pragma once

#include <functional>

namespace alea {

// Runs `work` in a TBB arena of exactly `threads`, the caller's among them.
void WithThreads(int threads, const std::function<void()>& work);

// Runs `work(0)` on the caller's thread and `work(1)` to `work(threads - 1)` beside it, and waits.
// If one throws, `on_failure` is called to make the others end, and the exception is passed on.
void RunOnThreads(int threads, const std::function<void(int thread)>& work,
                  const std::function<void()>& on_failure);

}  // namespace alea
