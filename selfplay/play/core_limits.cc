#include "alea/selfplay/play/core_limits.h"

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

#include <sched.h>

#include "alea/core/util/environment.h"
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

fs::path CpuGroupIn(std::string_view groups) {
  fs::path unified;
  for (const std::string_view line : Split(groups, '\n')) {
    const std::vector<std::string_view> fields = Split(line, ':');
    if (fields.size() < 3) continue;
    const fs::path group = line.substr(fields[0].size() + fields[1].size() + 2);
    // Where both versions are mounted, the controller belongs to version 1.
    if (std::ranges::count(Split(fields[1], ','), "cpu") > 0) return "/cpu" / group.relative_path();
    if (fields[0] == "0") unified = group;
  }
  return unified;
}

CoreLimits CoreLimits::Read() {
  std::string groups;
  std::getline(std::ifstream("/proc/self/cgroup"), groups, '\0');
  CoreLimits limits = {.affinity = static_cast<int>(std::thread::hardware_concurrency()),
                       .cgroup = CgroupCores("/sys/fs/cgroup", CpuGroupIn(groups))};
  if (cpu_set_t allowed; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    limits.affinity = CPU_COUNT(&allowed);
  }
  limits.slurm = ParseNumber<int>(Variable("SLURM_CPUS_PER_TASK").value_or(""));
  return limits;
}

int CoreLimits::Least() const {
  return std::max(1, std::min({affinity, cgroup.value_or(affinity), slurm.value_or(affinity)}));
}

}  // namespace alea
