// Which evaluator a `minimax` or `mcts` agent gets.

#include <algorithm>
#include <utility>
#include <vector>

#include "alea/core/eval/model_choice.h"
#include "alea/core/game/run_view.h"
#include "alea/core/games/shipped_nets.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/best_search.h"
#include "alea/selfplay/agents/search_agent_config.h"

namespace alea {
namespace {

constexpr std::string_view kRemotePrefix = "grpc://";

bool RollsOut(const SearchAgentConfig& config) {
  return config.mcts() != nullptr && config.mcts()->policy == MctsPolicy::kUct;
}

bool IsHeuristic(const std::string& eval, const Variant& variant) {
  return std::ranges::count(variant.Heuristics(), Lower(eval)) > 0;
}

// Asked for by name, a shipped net plays any game of its family and combat rule.
std::shared_ptr<const Net> NamedShippedNet(const Variant& variant) {
  const std::vector<ModelInfo>& models = ShippedModelInfos();
  const auto fit = [&](const ModelInfo& model) {
    const bool fits =
        model.Reads(variant.encoding()) && model.rules.combat == variant.rules().combat;
    return std::pair(fits, model.rules.setup == variant.rules().setup);
  };
  const auto found = std::ranges::max_element(models, {}, fit);
  if (found != models.end() && fit(*found).first) return ShippedNet(found - models.begin());
  throw InputError("eval is builtin, but no shipped net fits {}; `alea learn` makes one",
                   Quoted(variant.rules().name));
}

// Null for a hand-written evaluator.
std::shared_ptr<const Net> FindNet(const SearchAgentConfig& config, const Variant& variant,
                                   const AgentContext& context) {
  if (config.eval.empty()) {
    if (context.default_net) return context.default_net;
    const std::optional<size_t> shipped = config.DefaultModel(ShippedModelInfos(), variant);
    return shipped ? ShippedNet(*shipped) : nullptr;
  }
  if (IsHeuristic(config.eval, variant)) return nullptr;
  if (Lower(config.eval) == kBuiltinEvaluator) return NamedShippedNet(variant);
  if (const auto server = config.RemoteServer()) {
    if (!context.connect) throw InputError("eval cannot name a server here");
    const std::shared_ptr<const RemoteModel> remote = context.connect(server->address);
    remote->info().CheckFits(variant, config.transfer);
    const bool is_sparse = remote->info().architecture == sparse::kArchitecture;
    if (config.picks_search ? is_sparse : config.mcts() == nullptr) return remote->Download();
    return std::make_shared<DelegatingNet>(remote->info(), variant.encoding(),
                                           [remote](const LeafBatch& leaves, Predictions& answers) {
                                             remote->Evaluate(leaves, answers);
                                           });
  }
  if (std::error_code error; !std::filesystem::exists(config.eval, error)) {
    std::vector<std::string_view> names = variant.Heuristics();
    names.push_back(kBuiltinEvaluator);
    throw InputError("eval names no model file or run's folder, and is an {}",
                     UnknownName("evaluator", config.eval, names));
  }
  const Model model = Model::Load(config.eval);
  return context.load_net ? context.load_net(model, config.device)
                          : std::make_shared<SparseNet>(model);
}

}  // namespace

std::optional<std::filesystem::path> SearchAgentConfig::ModelPath(const Variant& variant) const {
  if (eval.empty() || Lower(eval) == kBuiltinEvaluator || IsHeuristic(eval, variant)) {
    return std::nullopt;
  }
  const std::filesystem::path path = std::filesystem::absolute(eval).lexically_normal();
  std::error_code error;
  const bool is_model = std::filesystem::is_regular_file(path, error) || !ModelsIn(path).empty();
  return is_model ? std::optional(path) : std::nullopt;
}

std::optional<size_t> SearchAgentConfig::DefaultModel(std::span<const ModelInfo> models,
                                                      const Variant& variant) const {
  if (!eval.empty() || RollsOut(*this)) return std::nullopt;
  return alea::DefaultModel(models, variant, /*only_sparse=*/Kind() == kMinimax);
}

std::string SearchAgentConfig::Heuristic(const Variant& variant) const {
  if (!eval.empty()) return Lower(eval);
  return std::string(RollsOut(*this) ? "rollout" : variant.Heuristics().front());
}

std::optional<AgentOptions::Server> SearchAgentConfig::RemoteServer() const {
  if (!eval.starts_with(kRemotePrefix)) return std::nullopt;
  return Server{eval.substr(kRemotePrefix.size())};
}

SearchAgentConfig SearchAgentConfig::WithSearch(std::string_view kind) const {
  SearchAgentConfig config = *this;
  config.picks_search = false;
  if (kind == kMinimax) return config;
  MctsOptions options{.noise = 0};
  const size_t memory_bytes = std::get<MinimaxOptions>(search.algorithm).memory_bytes;
  if (memory_bytes != MinimaxOptions().memory_bytes) options.memory_bytes = memory_bytes;
  config.search.algorithm = options;
  return config;
}

SearchAgentConfig SearchAgentConfig::For(const Net* net, const Variant& variant) const {
  // Without a policy to guide it, MCTS is far behind.
  if (net == nullptr) return picks_search ? WithSearch(kMinimax) : *this;
  const ModelInfo& model = net->info();
  const bool is_sparse = dynamic_cast<const SparseNet*>(net) != nullptr;
  SearchAgentConfig config =
      picks_search ? WithSearch(is_sparse ? BestSearchFor(model, variant) : kMcts) : *this;
  // A model's constants are tuned for the usual way of searching.
  if (RollsOut(config)) return config;
  const std::string prefix = fmt::format("{}.", config.Kind());
  for (const auto& [key, value] : model.constants) {
    const std::string_view name = std::string_view(key).substr(std::min(prefix.size(), key.size()));
    if (key.starts_with(prefix) && !given.contains(name)) config.SetConstant(name, value);
  }
  return config;
}

AgentSpec SearchAgentConfig::Make(const Variant& variant, const AgentContext& context) const {
  const std::shared_ptr<const Net> net = FindNet(*this, variant, context);
  const SearchAgentConfig settled = For(net.get(), variant);
  AgentSpec spec{.net = net, .search = std::string(settled.Kind())};
  SearchConfig own = settled.search;
  if (net) {
    net->CheckFits(variant, transfer);
    spec.model_id = net->info().id;
    spec.evaluator = NetName(spec.model_id);
    const auto* run = variant.As<RunView>();
    spec.whole_run = own.whole_run = run != nullptr && run->TeachesWholeRuns(net->info().rules);
    own.net = AsSparse(net);
    if (!own.net) spec.batch_evaluator = net;
    if (!own.net && settled.mcts() == nullptr) {
      throw InputError("model {} is a {}, which only mcts can play", spec.model_id,
                       net->info().architecture);
    }
  } else {
    spec.evaluator = own.heuristic = Heuristic(variant);
  }
  if (!device.empty() && !spec.batch_evaluator) {
    throw InputError("device is for an eval that is a resnet, not {}", spec.evaluator);
  }
  spec.make = [own = std::move(own), level = strength, &variant](LeafQueue* queue) {
    SearchConfig config = own;
    config.queue = queue;
    return Weakened(variant.MakeAgent(config), config, level);
  };
  return spec;
}

}  // namespace alea
