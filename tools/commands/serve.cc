#include "alea/core/eval/model_choice.h"
#include "alea/core/games/shipped_nets.h"
#include "alea/core/rules/load_variant.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/model_reloader.h"
#include "alea/service/server/server.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/listen_flags.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

class ServeCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--run DIR", source_, "Serves the newest model of a run, as the run goes on");
    flags.Add("--model FILE", source_, "Serves this model, and any that replaces it")
        .Excludes("--run");
    flags.Add("--device D", device_, "Where a resnet runs: cpu, cuda or auto");
    listen_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const ServerOptions options = listen_.Read(common_.threads);
    const std::stop_token stop = StopOnSignal();
    ModelRegistry registry(ParseDevice(device_));
    std::optional<ModelReloader> reloader;
    if (source_) {
      reloader.emplace(*source_, registry, options.log);
    } else {
      registry.Publish(
          ShippedModel(DefaultModel(ShippedModelInfos(), *LoadVariant(kDefaultGame)).value()));
    }
    registry.AddShippedModels();
    const Server server(options, registry, nullptr);
    Announce(server, registry, options.log);
    WaitFor(stop);
    options.log.Info("draining", {{"seconds", options.limits.drain_seconds}});
    return kExitOk;
  }

 private:
  void Announce(const Server& server, const ModelRegistry& registry, const Logger& log) const {
    const std::string address = server.address().ToString();
    const ModelRegistry::Entry model = registry.Newest();
    const std::string what = source_ ? fmt::format("model {} of {}", Printable(model->info().id),
                                                   Printable(model->info().rules.name))
                                     : "the built-in games and nets";
    log.Say(fmt::format("Serving {}, listening on {}", what, address), {{"address", address}});
    if (!common_.json) return;
    const std::optional<Address> metrics = server.metrics_address();
    PrintJson({{"address", address},
               {"model_id", model->info().id},
               {"metrics", metrics ? Json(metrics->ToString()) : Json()}});
    FlushOutput();
  }

  CommonFlags common_;
  ListenFlags listen_{.address = std::string(kDefaultAddress)};
  std::optional<std::string> source_;
  std::string device_ = "auto";
};

const bool serve_registered =
    Register<ServeCommand>("serve", "Serves rules, analysis, evaluation and models over gRPC",
                           "  alea serve\n"
                           "  alea serve --run runs/a --listen 0.0.0.0:50051 --token-file token\n"
                           "  alea match remote:server=127.0.0.1:50051,sims=200 random");

}  // namespace
}  // namespace alea::cli
