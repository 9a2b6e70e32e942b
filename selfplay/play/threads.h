#pragma once

#include <filesystem>
#include <functional>
#include <optional>

namespace alea {

// What bounds the cores that this process may really use. TBB alone would count the host's.
struct CoreLimits {
  int affinity = 1;
  std::optional<int> cgroup;
  // SLURM_CPUS_PER_TASK.
  std::optional<int> slurm;

  static CoreLimits Read();
  int Least() const;
};

inline int DefaultThreads() { return CoreLimits::Read().Least(); }

// The quota of `group` and of the groups above it, in cores, rounded up. `root` is where cgroups
// are mounted.
std::optional<int> CgroupCores(const std::filesystem::path& root,
                               const std::filesystem::path& group);

// Runs `work` in a TBB arena of exactly `threads`, the caller's among them.
void WithThreads(int threads, const std::function<void()>& work);

// Runs `work(0)` on the caller's thread and `work(1)` to `work(threads - 1)` beside it, and waits.
// If one throws, `on_failure` is called to make the others end, and the exception is passed on.
void RunOnThreads(int threads, const std::function<void(int thread)>& work,
                  const std::function<void()>& on_failure);

}  // namespace alea
