#include "alea/tools/cluster/submission.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/slurm_parts.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli::slurm {
namespace {

namespace fs = std::filesystem;

bool IsControl(unsigned char c) { return c < ' ' || c == 0x7F; }

std::string BashWords(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + BashWord(word);
  return text;
}

// `folder` in one of sbatch's file name patterns, where a backslash cannot be escaped.
std::string AsPattern(const fs::path& folder) {
  std::string pattern;
  for (const char c : folder.string()) pattern.append(c == '%' ? 2 : 1, c);
  return pattern;
}

// What to pass to `submit` for memory. sbatch takes only one of --mem and its relatives.
int64_t MegabytesToAsk(const Job& job) {
  // CUDA's libraries take this much of the host's.
  constexpr int64_t kGpuMegabytes = 4096;
  bool has_gpu = false;
  for (const std::string& option : job.options) {
    if (option.starts_with("--mem=") || option.starts_with("--mem-per-")) return 0;
    has_gpu |= option.starts_with("--gpus") || option.starts_with("--gres=gpu");
  }
  return job.megabytes + (has_gpu ? kGpuMegabytes : 0);
}

}  // namespace

std::string BashWord(std::string_view text) {
  if (std::ranges::none_of(text, IsControl)) return ShellWord(text);
  std::string word = "$'";
  for (const unsigned char c : text) {
    const bool escaped = IsControl(c) || c == '\'' || c == '\\';
    word += escaped ? fmt::format("\\x{:02x}", c) : std::string(1, static_cast<char>(c));
  }
  return word + "'";
}

Submission::Submission(fs::path folder)
    : folder_(std::move(folder)),
      script_(fmt::format("#!/usr/bin/env bash\n"
                          "# Writes Alea's job scripts, and submits them to Slurm.\n"
                          "set -euo pipefail\n"
                          "cd {}\n"
                          "folder={}\n"
                          "mkdir -p \"$folder\"\n\n{}",
                          BashWord(fs::current_path().string()), BashWord(folder_.string()),
                          kSubmit)) {}

void Submission::MakeToken(const fs::path& file) {
  script_ += fmt::format(
      "token={}\n"
      "[[ -s $token ]] || (umask 077 && od -An -N24 -w24 -tx1 /dev/urandom | tr -d ' ' "
      ">\"$token\")\n",
      BashWord(file.string()));
}

void Submission::Add(const Job& job) {
  const bool is_array = job.tasks > 0;
  std::string directives = fmt::format(
      "#SBATCH --job-name=alea-{} --nodes=1 --ntasks=1 --cpus-per-task={}\n"
      "#SBATCH --requeue --open-mode=append --signal=B:USR1@60\n",
      job.name, job.cpus);
  if (is_array) directives += fmt::format("#SBATCH --array=0-{}\n", job.tasks - 1);

  // A single job may inherit an array's variables from the job that submitted it.
  const char* id =
      is_array ? R"("${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID")" : R"("$SLURM_JOB_ID")";
  std::string log =
      fmt::format("{}/{}-{}.log", AsPattern(folder_), job.name, is_array ? "%A_%a" : "%j");
  std::string redirect;
  if (log.find('\\') != std::string::npos) {
    log = "/dev/null";
    redirect = fmt::format("exec >>{}-{}.log 2>&1\n", BashWord((folder_ / job.name).string()), id);
  }
  // No line of the user's text can end the here-document, since `BashWord` writes no line break.
  script_ += fmt::format(
      "\ncat >\"$folder/{}.sh\" <<'END_OF_JOB'\n"
      "#!/usr/bin/env bash\n{}{}cd {} || exit\ncommand=({})\njob={}\n\n{}\n{}"
      "END_OF_JOB\n",
      job.name, directives, redirect, BashWord(fs::current_path().string()), BashWords(job.command),
      id, kSupervise, job.body);

  std::string options = BashWord("--output=" + log);
  std::string argument;
  if (!job.follows.empty()) {
    const std::string earlier = fmt::format("${{{}[0]}}", job.follows);
    options +=
        fmt::format(R"( --dependency="after:{0}" --job-name="alea-{1}-{0}")", earlier, job.name);
    argument = fmt::format(R"( "{}")", earlier);
  }
  if (!job.options.empty()) options += ' ' + BashWords(job.options);
  script_ += fmt::format("submit {1} {2} {3} \"$folder/{0}.sh\"{4}\n{0}=(\"${{ids[@]}}\")\n",
                         job.name, job.tasks, MegabytesToAsk(job), options, argument);
  names_.push_back(job.name);
}

std::string Submission::Finish(bool json) const {
  std::string script = script_ + "\ntrap - EXIT\n";
  if (json) {
    script += "IFS=,\nprintf '{'\n";
    for (const std::string& name : names_) {
      script += fmt::format(R"(printf '"{0}_job":%s,' "${{{0}[0]}}"{1})", name, '\n');
    }
    return script + fmt::format(R"(printf '"jobs":[%s],"job_dir":%s}}\n' "${{submitted[*]}}" {}{})",
                                BashWord(Trim(JsonLine(folder_.string()))), '\n');
  }
  for (const std::string& name : names_) {
    script += fmt::format(R"(printf 'Submitted {0} job %s\n' "${{{0}[@]}}"{1})", name, '\n');
  }
  return script + "printf 'Logs: %s\\n' \"$folder\"\necho 'To stop: scancel' \"${submitted[@]}\"\n";
}

int RunToEnd(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  pid_t pid = 0;
  if (const int error =
          ::posix_spawnp(&pid, arguments[0], nullptr, nullptr, arguments.data(), ::environ)) {
    throw Error("cannot run {}: {}", Quoted(command[0]), std::generic_category().message(error));
  }
  int status = 0;
  while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace alea::cli::slurm
