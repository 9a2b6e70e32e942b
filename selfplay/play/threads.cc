#include "alea/selfplay/play/threads.h"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <mutex>
#include <string>
#include <thread>

#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "alea/core/util/text.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

std::optional<int> QuotaOf(const fs::path& group) {
  // Version 2 has both numbers in one file, and version 1 has a file for each.
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>((quota + period - 1) / period);
}

fs::path OwnCgroup() {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.starts_with("0::")) return line.substr(3);
  }
  return "/cpu";
}

}  // namespace

std::optional<int> CgroupCores(const fs::path& root, const fs::path& group) {
  std::optional<int> least = QuotaOf(root);
  fs::path folder = root;
  for (const fs::path& part : group.relative_path()) {
    if (const std::optional<int> cores = QuotaOf(folder /= part)) {
      least = std::min(*cores, least.value_or(*cores));
    }
  }
  return least;
}

CoreLimits CoreLimits::Read() {
  CoreLimits limits = {.affinity = static_cast<int>(std::thread::hardware_concurrency()),
                       .cgroup = CgroupCores("/sys/fs/cgroup", OwnCgroup())};
  if (cpu_set_t allowed; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    limits.affinity = CPU_COUNT(&allowed);
  }
  if (const char* cores = std::getenv("SLURM_CPUS_PER_TASK"))
    limits.slurm = ParseNumber<int>(cores);
  return limits;
}

int CoreLimits::Least() const {
  return std::max(1, std::min({affinity, cgroup.value_or(affinity), slurm.value_or(affinity)}));
}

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

}  // namespace alea
