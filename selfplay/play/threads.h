#pragma once

#include <cstddef>
#include <functional>

namespace alea {

// Runs `work` in a TBB arena of exactly `threads`, the caller's among them.
void WithThreads(int threads, const std::function<void()>& work);

// Runs `work(0)` on the caller's thread and `work(1)` to `work(threads - 1)` beside it, and waits.
// If one throws, `on_failure` is called to make the others end, and the exception is passed on.
void RunOnThreads(int threads, const std::function<void(int thread)>& work,
                  const std::function<void()>& on_failure);

// Runs `work(0)` to `work(count - 1)`, and waits. With more than one of `threads`, those of the
// caller's arena that are idle join in; the caller takes on nothing else meanwhile.
void ParallelFor(size_t count, int threads, const std::function<void(size_t)>& work);

}  // namespace alea
