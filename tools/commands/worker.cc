#include "alea/service/worker.h"

#include <mutex>

#include <unistd.h>

#include "alea/core/util/text.h"
#include "alea/selfplay/play/threads.h"
#include "alea/service/stop_after.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

std::string DefaultName() {
  char host[256] = {};
  ::gethostname(host, sizeof host - 1);
  return fmt::format("{}-{}", host, ::getpid());
}

class WorkerCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--server HOST:PORT", server_, "Where `alea learn` listens").Required();
    flags.Add("--games N", games_, "Stops once this many games are sent").Range(1, 1e15);
    flags.Add("--minutes M", minutes_, "Stops after this long").Range(0.001, 1e6);
    flags.Add("--patience SECONDS", patience_, "How long to wait for a server that is away")
        .Range(0, 1e9);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const Address server = Address::Parse(server_);
    std::stop_source halt;
    const std::stop_callback forward(StopOnSignal(), [&] { halt.request_stop(); });
    Worker worker(server, AsUtf8(DefaultName()), halt.get_token());
    const std::jthread timer = minutes_ ? StopAfter(60 * *minutes_, halt) : std::jthread();
    const Stopwatch stopwatch;
    Progress progress("worker");
    std::mutex screen;
    const auto report_outage = [&](const std::string& message) {
      const std::lock_guard lock(screen);
      progress.Clear();
      Note(fmt::format("{}; trying again for {} s", message, patience_));
    };
    const auto after_step = [&] {
      const double done =
          std::max(games_ ? static_cast<double>(worker.games()) / static_cast<double>(*games_) : -1,
                   minutes_ ? stopwatch.Seconds() / 60 / *minutes_ : -1);
      if (done >= 1) halt.request_stop();
      const std::lock_guard lock(screen);
      progress.Update(done,
                      [&] { return fmt::format("{} games sent", WithCommas(worker.games())); });
    };
    RunOnThreads(
        common_.threads,
        [&](int thread) {
          worker.Run(patience_, thread == 0 ? report_outage : Worker::OutageReport(), after_step);
        },
        [&] { halt.request_stop(); });
    progress.Clear();
    if (common_.json) {
      PrintJson(
          {{"games", worker.games()}, {"plies", worker.plies()}, {"seconds", stopwatch.Seconds()}});
    } else {
      fmt::print("Sent {} games in {:.1f} s\n", WithCommas(worker.games()), stopwatch.Seconds());
    }
    return kExitOk;
  }

 private:
  CommonFlags common_;
  std::string server_;
  std::optional<int64_t> games_;
  std::optional<double> minutes_;
  double patience_ = 60;
};

const bool registered =
    Register<WorkerCommand>("worker", "Plays games for a learner, over gRPC",
                            "  alea worker --server 127.0.0.1:50051 --threads 8");

}  // namespace
}  // namespace alea::cli
