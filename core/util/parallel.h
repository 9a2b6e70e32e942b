#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <vector>

namespace alea {

// Splits [0, count) into up to `threads` ranges and runs `work(first, last)` on each, the first on
// the caller's thread. Waits for all of them, and passes on an exception.
template <typename Work>
void ForEachShare(size_t count, int threads, const Work& work) {
  const size_t shares = std::max<size_t>(1, std::min<size_t>(threads, count));
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < shares; ++i) {
    others.push_back(
        std::async(std::launch::async, work, count * i / shares, count * (i + 1) / shares));
  }
  work(0, count / shares);
  for (std::future<void>& other : others) other.get();
}

}  // namespace alea
