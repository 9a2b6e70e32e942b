#include <algorithm>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/service/rpc/address.h"
#include "alea/slurm_parts.h"
#include "alea/tools/cli/forwarded_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/recipe_flags.h"
#include "alea/tools/cluster/submission.h"
#include "alea/training/run/recipe.h"
#include "alea/training/run/run_folder.h"
#include "alea/training/run/run_recipes.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

using Arguments = std::vector<std::string>;

// Longer than the two minutes that Slurm holds back a requeued learner.
constexpr const char* kWorkerPatience = "300";

bool Among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

Arguments CommandLine(const char* command, const ForwardedFlags& flags, const Arguments& more) {
  Arguments words = {fs::read_symlink("/proc/self/exe").string(), command};
  flags.AppendTo(words);
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// What a job that plays may need: the program, and on each core the searches of both players.
int64_t MegabytesToPlay(int cpus, const Arguments& agents = {}) {
  constexpr std::string_view kKey = "memory_mb=";
  int search = 256;
  for (const std::string_view agent : agents) {
    const size_t at = agent.find(kKey);
    int asked = 0;
    if (at != agent.npos) std::from_chars(agent.begin() + at + kKey.size(), agent.end(), asked);
    search = std::max(search, asked);
  }
  return 512 + int64_t{2} * search * cpus;
}

// What the two commands share.
class SubmitFlags {
 public:
  void Declare(Flags& flags) {
    flags.Add("--time TIME", time_,
              "Each job's time limit, as sbatch takes it. A job that reaches "
              "it saves its work and goes back in the queue");
    flags.Add("--partition NAME", partition_, "Where the jobs run");
    flags.Add("--sbatch OPTION", options_, "For sbatch, as in --sbatch=--mem=4G; may be repeated");
    flags.Add("--job-dir DIR", folder_,
              "For the scripts and logs; the default is the output folder's name and .slurm");
    flags.Add("--print", print_, "Prints a script that submits the jobs, and submits nothing");
    flags.Add("--json", json_, "Prints JSON alone on standard output");
  }

  fs::path FolderBeside(const std::string& output) const {
    if (output.empty() || folder_ == "") throw InputError("a folder's name cannot be empty");
    fs::path folder = fs::weakly_canonical(fs::absolute(folder_.value_or(output)));
    if (!folder.has_filename()) folder = folder.parent_path();
    return folder_ ? folder : folder.concat(".slurm");
  }

  // Later options win, so a job's `own` come last.
  Arguments Options(const Arguments& own = {}) const {
    Arguments all;
    if (time_) all.push_back("--time=" + *time_);
    if (partition_) all.push_back("--partition=" + *partition_);
    all.insert(all.end(), options_.begin(), options_.end());
    all.insert(all.end(), own.begin(), own.end());
    for (const std::string& option : all) {
      if (option.size() > 2 && option.starts_with("--") && option.find(' ') >= option.find('=')) {
        continue;
      }
      throw InputError("{} is not one long option of sbatch; write it as in --sbatch=--mem=4G",
                       Quoted(option));
    }
    return all;
  }

  // A mistake should show now rather than after hours in the queue, so `checks` have a dry run.
  int Submit(std::vector<Arguments> checks, const slurm::Submission& submission) const {
    for (Arguments& check : checks) {
      check.emplace_back("--dry-run");
      if (const int status = slurm::RunToEnd(check); status != kExitOk) return status;
    }
    const std::string script = submission.Finish(json_ && !print_);
    if (print_) {
      PrintText("{}", json_ ? JsonLine({{"script", script}}) : script);
      return kExitOk;
    }
    if (slurm::RunToEnd({"bash", "-c", "command -v sbatch >/dev/null"}) != 0) {
      throw Error("sbatch is not on PATH; run this on a login node, or add --print");
    }
    if (slurm::RunToEnd({"bash", "-c", script}) != 0) throw Error("the jobs were not submitted");
    return kExitOk;
  }

 private:
  std::optional<std::string> time_;
  std::optional<std::string> partition_;
  Arguments options_;
  std::optional<std::string> folder_;
  bool print_ = false;
  bool json_ = false;
};

class SlurmLearnCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--workers N", workers_, "How many worker jobs").Required().Range(1, 100'000);
    flags.Add("--worker-cpus N", worker_cpus_, "Cores for each worker").Range(1, 1024);
    flags.Add("--learner-cpus N", learner_cpus_, "Cores for the learner").Range(1, 1024);
    submit_.Declare(flags);
    flags.Add("--learner-sbatch OPTION", learner_options_, "As --sbatch, for the learner alone");
    flags.Add("--worker-sbatch OPTION", worker_options_, "As --sbatch, for the workers alone");
    flags.Add("--token-file FILE", token_, "The default is a new token, kept with the scripts");
    flags.Add("--advertise HOST", advertise_,
              "Where workers find the learner, with %N for its node's name, as in %N-ib. The "
              "default is %A, Slurm's address for the node");
    learn_.Declare(flags, "learn", [](std::string_view name) {
      return !Among(name, {"--threads", "--json", "--dry-run", "--token-file", "--server-file",
                           "--advertise", "--insecure"});
    });
    work_.Declare(flags, "worker", [](std::string_view name) {
      return Among(name, {"--patience", "--batch", "--tls-ca", "--tls-name"});
    });
  }

  int Run() override {
    const fs::path folder = submit_.FolderBeside(*learn_["--run"]);
    const std::string token = token_.value_or(folder / "token");
    const std::string server = folder / "server";
    const Arguments meeting = {"--server-file", server, "--token-file", token};
    const std::string advertised = AdvertisedHost();
    if (!learn_["--listen"]) learn_["--listen"] = "0.0.0.0:0";
    if (!work_["--patience"]) work_["--patience"] = kWorkerPatience;

    slurm::Submission submission(folder);
    if (!token_) submission.MakeToken(token);
    submission.Add(
        {.name = "learner",
         .cpus = learner_cpus_,
         .megabytes = MegabytesToPlay(learner_cpus_) + MegabytesToTrain(),
         .command = CommandLine("learn", learn_, meeting),
         .body = fmt::format("advertise={}\n{}", slurm::BashWord(advertised), slurm::kLearner),
         .options = submit_.Options(learner_options_)});
    submission.Add({.name = "worker",
                    .cpus = worker_cpus_,
                    .tasks = workers_,
                    .megabytes = MegabytesToPlay(worker_cpus_),
                    .command = CommandLine("worker", work_, meeting),
                    .body = std::string(slurm::kWorker),
                    .options = submit_.Options(worker_options_),
                    .follows = "learner"});
    // Our own token does not exist yet.
    const Arguments access = token_ ? Arguments{"--token-file", token} : Arguments{"--insecure"};
    return submit_.Submit({CommandLine("learn", learn_, access),
                           CommandLine("worker", work_, {"--server-file", server})},
                          submission);
  }

 private:
  // For learner.sh. Empty leaves it to the learner, which gives its --listen or its host's name.
  std::string AdvertisedHost() {
    if (advertise_) {
      std::string example = *advertise_;
      for (const char* field : {"%N", "%A"}) {
        for (size_t at = 0; (at = example.find(field)) != example.npos;)
          example.replace(at, 2, "n");
      }
      if (example.empty()) throw InputError("--advertise needs a host, such as %N-ib");
      Address::Parse(example + ":0");
      return *advertise_;
    }
    const bool is_everywhere =
        !learn_["--listen"] || Address::Parse(*learn_["--listen"]).IsWildcard();
    // A certificate is for a name, and Slurm's address may be a number.
    const bool needs_name = (learn_["--tls-cert"] || Variable("ALEA_TLS_CERT")) &&
                            !work_["--tls-name"] && !Variable("ALEA_TLS_NAME");
    return is_everywhere && !needs_name ? "%A" : "";
  }

  // The replay window, and libtorch with its nets.
  int64_t MegabytesToTrain() {
    const fs::path run = *learn_["--run"];
    Settings settings = RunFolder::RulesFileOf(run) ? StoredRecipeOf(run) : Settings();
    settings.Merge(
        RecipeFlags{.file = learn_["--recipe"], .overrides = learn_.All("--tune")}.Read());
    const auto usual = static_cast<int64_t>(Recipe().window_bytes >> 20);
    return settings.Int("window.memory_mb", usual, 1, INT32_MAX) + 2048;
  }

  SubmitFlags submit_;
  ForwardedFlags learn_;
  ForwardedFlags work_;
  int workers_ = 0;
  int worker_cpus_ = 1;
  int learner_cpus_ = 2;
  Arguments learner_options_;
  Arguments worker_options_;
  std::optional<std::string> token_;
  std::optional<std::string> advertise_;
};

class SlurmSelfPlayCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--shards N", shards_, "How many jobs share the games").Required().Range(1, 100'000);
    flags.Add("--cpus N", cpus_, "Cores for each").Range(1, 1024);
    submit_.Declare(flags);
    play_.Declare(flags, "selfplay", [](std::string_view name) {
      return !Among(name, {"--threads", "--json", "--dry-run", "--shard"});
    });
  }

  int Run() override {
    slurm::Submission submission(submit_.FolderBeside(*play_["--out"]));
    const Arguments command = CommandLine("selfplay", play_, {});
    submission.Add({.name = "selfplay",
                    .cpus = cpus_,
                    .tasks = shards_,
                    .megabytes = MegabytesToPlay(cpus_, command),
                    .command = command,
                    .body = fmt::format("shards={}\n{}", shards_, slurm::kShard),
                    .options = submit_.Options()});
    const Arguments first_shard = {"--shard", fmt::format("0/{}", shards_)};
    return submit_.Submit({CommandLine("selfplay", play_, first_shard)}, submission);
  }

 private:
  SubmitFlags submit_;
  ForwardedFlags play_;
  int shards_ = 0;
  int cpus_ = 1;
};

const bool slurm_registered =
    RegisterGroup("slurm", "Submits learning or self-play to a Slurm cluster") &&
    Register<SlurmLearnCommand>(
        "slurm learn", "Submits a learner, and an array of workers that find it",
        "  alea slurm learn --game shecs+riisfeldt --run runs/a --minutes 600 --workers 20\n"
        "  alea slurm learn --run runs/a --minutes 60 --workers 8 --sbatch=--account=lab "
        "--print") &&
    Register<SlurmSelfPlayCommand>(
        "slurm selfplay", "Submits an array of selfplay shards",
        "  alea slurm selfplay --agent mcts:sims=200 --games 1000000 --out data --shards 50");

}  // namespace
}  // namespace alea::cli
