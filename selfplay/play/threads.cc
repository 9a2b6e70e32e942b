#include "alea/selfplay/play/threads.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace alea {

void WithThreads(int threads, const std::function<void()>& work) {
  // Without this TBB gives no more threads than there are cores. The lowest limit in force wins,
  // so it is never set below the default.
  std::optional<tbb::global_control> limit;
  if (threads > tbb::this_task_arena::max_concurrency()) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  tbb::task_arena(threads).execute(work);
}

void RunOnThreads(int threads, const std::function<void(int thread)>& work,
                  const std::function<void()>& on_failure) {
  if (threads == 1) return work(0);
  std::once_flag failed;
  std::exception_ptr failure;
  const auto guarded = [&](int thread) {
    try {
      work(thread);
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
      on_failure();
    }
  };
  WithThreads(threads, [&] {
    tbb::task_group group;
    for (int thread = 1; thread < threads; ++thread)
      group.run([&guarded, thread] { guarded(thread); });
    guarded(0);
    group.wait();
  });
  if (failure) std::rethrow_exception(failure);
}

void ParallelFor(size_t count, int threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    for (size_t i; (i = next++) < count;) work(i);
  };
  if (threads == 1 || count == 1) return take_turns();
  tbb::this_task_arena::isolate([&] {
    tbb::task_group group;
    for (size_t i = 1; i < std::min<size_t>(threads, count); ++i) group.run(take_turns);
    group.run_and_wait(take_turns);
  });
}

}  // namespace alea
