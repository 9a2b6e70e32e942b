#include <fmt/ranges.h>

#include "alea/core/eval/model_choice.h"
#include "alea/core/games/shipped_nets.h"
#include "alea/core/rules/load_variant.h"
#include "alea/service/http/origin_policy.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/model_reloader.h"
#include "alea/service/server/server.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/listen_flags.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/web/web_files.h"

namespace alea::cli {
namespace {

class ServeCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--run DIR", runs_,
              "Serves the newest model of a run, as the run goes on; may be repeated");
    flags.Add("--model FILE", files_,
              "Serves this model, and any that replaces it; may be repeated");
    flags.Add("--game GAME", games_, "Offers a rule file's game by its name; may be repeated");
    flags.Add("--device D", device_, "Where a resnet runs: cpu, cuda or auto");
    flags.Add("--http HOST:PORT", http_, "Also serves JSON there, and a page to play on");
    flags.Add("--allow-origin URL", origins_,
              "Lets pages from there call --http, as in https://example.org; may be repeated");
    listen_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const ServerOptions options = ReadOptions();
    const std::stop_token stop = StopOnSignal();
    ModelRegistry registry(ParseDevice(device_));
    std::vector<std::filesystem::path> sources(runs_.begin(), runs_.end());
    sources.insert(sources.end(), files_.begin(), files_.end());
    const ModelReloader reloader(sources, registry, options.log);
    if (sources.empty()) {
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
  ServerOptions ReadOptions() const {
    ServerOptions options = listen_.Read(common_.threads);
    CheckCount("--game", games_.size(), ModelReloader::kMaxSources);
    for (const std::string& game : games_) options.games.push_back(LoadAnyGame(game, {}));
    if (!http_ && !origins_.empty()) throw InputError("--allow-origin needs --http");
    if (!http_) return options;
    options.http =
        ListeningAddress("--http", *http_, listen_.insecure || options.security.HasToken());
    for (const std::string& origin : origins_) options.origins.push_back(ParseOrigin(origin));
    options.files = WebFiles();
    return options;
  }

  void Announce(const Server& server, const ModelRegistry& registry, const Logger& log) const {
    std::vector<std::string> served;
    for (const ModelRegistry::Entry& model : registry.All()) {
      const ModelInfo& info = model->info();
      if (info.built_in) continue;
      served.push_back(Printable(fmt::format("model {} of {}", info.id, info.rules.name)));
    }
    if (served.empty()) served.emplace_back("the built-in games and nets");
    const std::optional<std::string> page = server.PageUrl();
    if (page) log.Say("Serving JSON, and a page to play on, at " + *page, {{"url", *page}});
    const std::string address = server.address().ToString();
    log.Say(fmt::format("Serving {}, listening on {}", fmt::join(served, ", "), address),
            {{"address", address}});
    if (!common_.json) return;
    const auto text = [](const auto& own) { return own ? Json(own->ToString()) : Json(); };
    PrintJson({{"address", address},
               {"http", text(server.http_address())},
               {"model_id", registry.Newest()->info().id},
               {"metrics", text(server.metrics_address())}});
    FlushOutput();
  }

  CommonFlags common_;
  ListenFlags listen_{.address = std::string(kDefaultAddress)};
  std::vector<std::string> runs_;
  std::vector<std::string> files_;
  std::vector<std::string> games_;
  std::string device_ = "auto";
  std::optional<std::string> http_;
  std::vector<std::string> origins_;
};

const bool serve_registered = Register<ServeCommand>(
    "serve", "Serves rules, analysis, evaluation and models, over gRPC and HTTP",
    "  alea serve --http 127.0.0.1:8080\n"
    "  alea serve --run runs/a --run runs/b --listen 0.0.0.0:50051 --token-file token\n"
    "  alea match remote:server=127.0.0.1:50051,sims=200 random");

}  // namespace
}  // namespace alea::cli
