#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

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

// The group that limits a process's CPU time, from the text of its /proc/PID/cgroup.
std::filesystem::path CpuGroupIn(std::string_view groups);

}  // namespace alea
