#include "alea/tools/python/native/python_agent.h"

#include <algorithm>
#include <iostream>
#include <utility>

#include <fmt/ranges.h>
#include <nanobind/stl/string_view.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/service/client/server_model.h"
#include "alea/tools/python/native/python_net.h"

namespace alea::python {

PythonAgent::PythonAgent(GamePointer game, const std::string& text, uint64_t seed,
                         nanobind::object evaluator, const nanobind::callable& load_net)
    : game_(std::move(game)), function_(std::move(evaluator)) {
  Reseed(seed);
  const Variant& variant = game_->variant();
  const AgentConfig config = AgentConfig::Parse(text);
  uses_server_ = config.options().RemoteServer().has_value();
  AgentContext context = {
      .connect = [&](std::string_view address) { return ConnectToModel(address, variant); },
      .warn = [](std::string_view message) { std::cerr << message << '\n'; }};
  if (!function_.is_none()) {
    const SearchAgentConfig* search = config.Search();
    if (search == nullptr || !search->eval.empty() ||
        (search->mcts() == nullptr && !search->picks_search)) {
      throw InputError("an evaluator needs the agent mcts, with no eval; not {}", Quoted(text));
    }
    context.default_net = NetOnPlanes(game_, function_, host_);
  }
  context.load_net = [&](const Model& model, std::string_view device) {
    if (model.info.architecture == sparse::kArchitecture) {
      return std::shared_ptr<const Net>(std::make_shared<SparseNet>(model));
    }
    const std::string file = model.Serialize();
    host_->Call([&] { function_ = load_net(nanobind::bytes(file.data(), file.size()), device); });
    return NetOnLeaves(model.info, variant.encoding(), function_, host_);
  };
  Host host;
  const Engagement engaged(*this, host);
  host.Run([&](const std::stop_token&) { spec_ = MakeAgent(config, variant, context); });
}

void PythonAgent::Reseed(uint64_t seed) {
  const Lease lease(is_busy_, "agent");
  rng_ = Rng::For(seed, 0, Stream::kWhiteSearch);
  last_.reset();
}

bool PythonAgent::IsContinuedBy(const State& state) const {
  const auto same = [](Step a, Step b) { return a.action == b.action && a.outcome == b.outcome; };
  return last_ && last_->start() == state.start() && last_->steps().size() < state.steps().size() &&
         std::equal(last_->steps().begin(), last_->steps().end(), state.steps().begin(), same);
}

Decision PythonAgent::Decide(const State& state) {
  game_->CheckSame(*state.game(), "state");
  if (const Verdict verdict = state.position().Judge(); verdict.IsOver()) {
    throw InputError("there is nothing to decide: the game is over ({})", verdict.reason);
  }
  Host host;
  const Engagement engaged(*this, host);
  const bool goes_on = IsContinuedBy(state);
  last_.emplace(state);
  Decision decision;
  try {
    host.Run([&](const std::stop_token& stop) {
      if (!player_) player_.emplace(spec_);
      if (!goes_on) {
        player_->NewGame();
        const bool is_elsewhere = spec_.search.empty() && spec_.config.options().Searches();
        const auto history = is_elsewhere ? last_->History() : std::vector<std::string>();
        player_->Recall(*last_->start(), fmt::to_string(fmt::join(history, " ")));
      }
      player_->Decide({last_->position(), rng_, stop}, decision);
    });
  } catch (const std::exception&) {
    // It may be in the middle of a search.
    player_.reset();
    last_.reset();
    throw;
  }
  return decision;
}

}  // namespace alea::python
