#include "alea/tools/cli/common_flags.h"

#include <algorithm>
#include <filesystem>

#include "alea/core/eval/model.h"
#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/play/core_limits.h"
#include "alea/selfplay/records/stored_game.h"
#include "alea/service/client/server_model.h"
#include "alea/tools/cli/output.h"
#include "alea/training/nets/net_kinds.h"

namespace alea::cli {

void CommonFlags::Declare(Flags& flags) {
  flags.Add("--game GAME", game,
            fmt::format("SETUP+COMBAT (see `alea games`), a rule file, or a model or records whose "
                        "rules to use. The default is the game of an agent's model, else {}",
                        kDefaultGame));
  flags.Add("--set KEY=VALUE", overrides, "Overrides one key of the rules; may be repeated");
  DeclareWithoutGame(flags);
}

void CommonFlags::DeclareWithoutGame(Flags& flags) {
  threads = DefaultThreads();
  flags.Add("--seed N", seed, "Fixes every random choice").given = &has_seed;
  flags.Add("--threads N", threads, "The most cores to use").Range(1, 1024);
  flags.Add("--json", json, "Prints JSON alone on standard output");
}

std::shared_ptr<const Variant> CommonFlags::LoadGame(const std::vector<std::string>& agents) const {
  if (game) return LoadAnyGame(*game, overrides);
  std::shared_ptr<const Variant> usual = LoadVariant(kDefaultGame);
  for (const std::string& agent : agents) {
    if (agent.empty()) continue;
    if (const std::optional<std::filesystem::path> model = ModelPathOf(agent, *usual)) {
      return LoadLocalRules(Model::Load(*model).info.rules.toml, model->string(), overrides);
    }
    if (const auto server = AgentConfig::Parse(agent).options().RemoteServer()) {
      const std::vector<ModelInfo> models = AgentServer(server->address).models;
      auto model = std::ranges::find(models, server->model_id, &ModelInfo::id);
      if (model == models.end()) model = models.begin();
      if (model != models.end())
        return LoadStoredVariant(model->rules.toml, server->address, overrides);
    }
  }
  return overrides.empty() ? usual : LoadAnyGame(std::string(kDefaultGame), overrides);
}

std::shared_ptr<const Variant> LoadAnyGame(const std::string& game,
                                           const std::vector<std::string>& overrides) {
  std::shared_ptr<const Variant> variant = LoadGameOrStored(game, overrides);
  for (const std::string& warning : variant->warnings()) Note("warning: " + warning);
  return variant;
}

AgentContext ProgramContext(const Variant& variant) {
  const auto connect = [&](std::string_view address) { return ConnectToModel(address, variant); };
  const auto load_net = [](const Model& model, std::string_view device) {
    return LoadNet(model, device.empty() ? Device::kAuto : ParseDevice(device));
  };
  return {.connect = connect, .warn = Note, .load_net = load_net};
}

AgentSpec LoadAgent(const AgentConfig& config, const Variant& variant) {
  return MakeAgent(config, variant, ProgramContext(variant));
}

AgentSpec LoadAgent(const std::string& spec, const Variant& variant) {
  return LoadAgent(AgentConfig::Parse(spec), variant);
}

}  // namespace alea::cli
