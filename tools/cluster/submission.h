#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace alea::cli::slurm {

// `text` as one word of bash, on one line.
std::string BashWord(std::string_view text);

struct Job {
  // Names the script, the logs, and the submission's variable that gets the job's id.
  std::string name;
  int cpus = 1;
  // How many tasks its arrays have in all; 0 for a single job.
  int tasks = 0;
  // The memory to ask for, unless `options` do.
  int64_t megabytes = 0;
  // The program and its arguments, which `body` finds in the array `command`.
  std::vector<std::string> command;
  // Bash that follows the functions of supervise.sh.
  std::string body;
  // For sbatch. Being the user's text, they go on its command line rather than in `#SBATCH` lines.
  std::vector<std::string> options;
  // The name of an earlier job, which must start first. Its id is this job's first argument.
  std::string follows;
};

// A bash script that writes job scripts into a folder and submits all of them, or none.
class Submission {
 public:
  // The jobs will run in the present working folder.
  explicit Submission(std::filesystem::path folder);

  // Fills `file` with a random token that only its owner can read, unless it has one.
  void MakeToken(const std::filesystem::path& file);
  void Add(const Job& job);
  // Ends the script with a report of the jobs' ids, and returns it.
  std::string Finish(bool json) const;

 private:
  std::filesystem::path folder_;
  std::string script_;
  std::vector<std::string> names_;
};

// Runs a program on our standard streams, and returns its exit status.
int RunToEnd(std::vector<std::string> command);

}  // namespace alea::cli::slurm
