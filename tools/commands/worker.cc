#include "alea/service/worker/worker.h"

#include <mutex>

#include <unistd.h>

#include "alea/core/util/text.h"
#include "alea/selfplay/play/threads.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/metrics.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/monitor_flags.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

std::vector<Reading> ReadingsOf(const Worker::Totals& totals) {
  return {{"alea_sent_games_total", "Games acknowledged", static_cast<double>(totals.games)},
          {"alea_sent_plies_total", "Their plies", static_cast<double>(totals.plies)},
          {"alea_held_games", "Games not yet acknowledged", static_cast<double>(totals.held)},
          {"alea_dropped_games_total", "Games refused", static_cast<double>(totals.dropped)},
          {"alea_connected", "1 if the learner answered last time", totals.connected ? 1.0 : 0.0}};
}

class WorkerCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--server HOST:PORT", server_, "Where `alea learn` listens");
    flags.Add("--server-file FILE", server_file_, "Where it writes that; read at each reconnection")
        .Excludes("--server");
    flags.Add("--games N", games_, "Stops once this many games are sent").Range(1, 1e15);
    flags.Add("--minutes M", minutes_, "Stops after this long").Range(0.001, 1e6);
    flags.Add("--patience SECONDS", patience_, "How long to wait for a server that is away")
        .Range(0, 1e9);
    flags.Add("--name NAME", name_, "Its name at the learner; the default is HOST-PID");
    flags.Add("--batch N", batch_, "For a resnet: games in each batch; 0 lets the learner choose")
        .Range(0, kMaxBatchGames);
    flags.Add("--token-file FILE", security_.token_file,
              "The learner's token; or ALEA_TOKEN_FILE, or ALEA_TOKEN itself");
    flags.Add("--tls-ca FILE", security_.tls_ca,
              "Uses TLS, trusting these PEM certificates or `system`; or ALEA_TLS_CA");
    flags.Add("--tls-name NAME", security_.tls_name,
              "The name in the learner's certificate, if not its host; or ALEA_TLS_NAME");
    flags.Add("--insecure", insecure_, "Allows --metrics beyond loopback without a token");
    flags.Add("--dry-run", dry_run_, "Checks the flags, and connects to nothing");
    monitor_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const Endpoint server = ReadEndpoint();
    const auto metrics_address = monitor_.ReadMetrics(insecure_ || !server.security.token.empty());
    const Logger log = monitor_.ReadLog();
    if (dry_run_) return kExitOk;
    std::stop_source halt;
    const std::stop_callback forward(StopOnSignal(), [&] { halt.request_stop(); });
    const std::string name = name_.value_or(fmt::format("{}-{}", HostName(), ::getpid()));
    Worker worker(
        server, {AsUtf8(name), patience_, batch_, log, games_.value_or(INT64_MAX), common_.threads},
        halt.get_token());
    std::optional<Metrics> metrics;
    if (metrics_address) {
      metrics.emplace(*metrics_address, [&] { return ReadingsOf(worker.totals()); });
      log.Info("serving metrics", {{"address", metrics->address().ToString()}});
    }
    const Stopwatch stopwatch;
    Play(worker, halt, !log.json());
    const double seconds = stopwatch.Seconds();
    const bool had_its_time = minutes_ && seconds >= 60 * *minutes_;
    worker.Finish();
    Report(worker.totals(), seconds, log);
    // Without a budget, a signal is the only way to finish.
    const bool finished = had_its_time || worker.totals().games == games_ || (!games_ && !minutes_);
    return finished ? kExitOk : kExitFailure;
  }

 private:
  Endpoint ReadEndpoint() const {
    if (!server_ && !server_file_) throw InputError("--server or --server-file is required");
    const ClientSecurity security = ClientSecurity::Read(security_);
    return server_ ? Endpoint::At(Address::Parse(*server_), security)
                   : Endpoint::InFile(*server_file_, security);
  }

  void Play(Worker& worker, std::stop_source& halt, bool show_progress) const {
    const std::jthread timer = minutes_ ? StopAfter(60 * *minutes_, halt) : std::jthread();
    const Stopwatch stopwatch;
    Progress progress("worker");
    std::mutex screen;
    const auto after_step = [&] {
      const int64_t games = worker.totals().games;
      const double done =
          std::max(games_ ? static_cast<double>(games) / static_cast<double>(*games_) : -1,
                   minutes_ ? stopwatch.Seconds() / 60 / *minutes_ : -1);
      if (done >= 1) halt.request_stop();
      if (!show_progress) return;
      const std::lock_guard lock(screen);
      progress.Update(done, [&] { return fmt::format("{} games sent", WithCommas(games)); });
    };
    RunOnThreads(
        common_.threads, [&](int) { worker.Run(after_step); }, [&] { halt.request_stop(); });
  }

  void Report(const Worker::Totals& totals, double seconds, const Logger& log) const {
    if (totals.held > 0) log.Warn("the last games were not acknowledged", {{"games", totals.held}});
    if (common_.json) {
      return PrintJson(
          {{"games", totals.games},
           {"plies", totals.plies},
           {"seconds", seconds},
           {"playing_share", Rounded(1 - totals.idle_seconds / (seconds * common_.threads))},
           {"unacknowledged", totals.held},
           {"dropped", totals.dropped}});
    }
    PrintText("Sent {} games in {:.1f} s\n", WithCommas(totals.games), seconds);
  }

  CommonFlags common_;
  MonitorFlags monitor_;
  SecuritySources security_;
  bool insecure_ = false;
  bool dry_run_ = false;
  std::optional<std::string> server_;
  std::optional<std::string> server_file_;
  std::optional<std::string> name_;
  std::optional<int64_t> games_;
  std::optional<double> minutes_;
  double patience_ = 60;
  int batch_ = 0;
};

const bool worker_registered =
    Register<WorkerCommand>("worker", "Plays games for a learner, over gRPC",
                            "  alea worker --server 127.0.0.1:50051 --threads 8\n"
                            "  alea worker --server-file runs/a/server --token-file token");

}  // namespace
}  // namespace alea::cli
