#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "alea/core/games/chess/endgame/solver.h"
#include "alea/core/util/environment.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/position_flags.h"

namespace alea::cli {
namespace {

using endgame::Solution;

std::filesystem::path DefaultCache() {
  const std::optional<std::filesystem::path> folder = UserFolder("XDG_CACHE_HOME", ".cache");
  return folder ? *folder / "endgames" : std::filesystem::path();
}

// The best action first, then by value.
std::vector<size_t> Ranking(const Position& position, const Solution& solution) {
  std::vector<size_t> order(solution.action_white_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t action) {
    return std::pair(action == solution.best,
                     ValueFor(position.ToAct(), solution.action_white_values[action]));
  });
  return order;
}

Json ToJson(const Position& position, const Solution& solution) {
  Json actions = Json::array();
  for (const size_t action : Ranking(position, solution)) {
    actions.push_back({{"action", position.ActionText(action)},
                       {"white_value", Rounded(solution.action_white_values[action])}});
  }
  return {{"position", position.Text()},
          {"result", ResultJson(position.Judge().result)},
          {"best", solution.best ? Json(position.ActionText(*solution.best)) : Json()},
          {"white_value", Rounded(solution.white_value)},
          {"actions", actions}};
}

void Print(const Position& position, const Solution& solution) {
  PrintHeading(position);
  if (position.Judge().IsOver()) return;
  PrintText("best {}, value for White {:+.5f}\n", position.ActionText(*solution.best),
            Rounded(solution.white_value));
}

class SolveCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    positions_.Declare(flags);
    flags.Add("--agent AGENT", agent_,
              "Also reports the value that this agent's action gives away");
    flags
        .Add("--cache DIR", cache_,
             "Where tables are kept; \"\" for nowhere. The default is ~/.cache/alea/endgames")
        .may_be_empty = true;
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame({agent_.value_or("")});
    endgame::Solver solver(
        *variant, {.cache = cache_ ? std::filesystem::path(*cache_) : DefaultCache(),
                   .threads = common_.threads,
                   .warn = [](std::string_view text) { Note(fmt::format("warning: {}", text)); }});
    std::optional<SoloAgent> agent;
    if (agent_) {
      spec_ = LoadAgent(*agent_, *variant);
      agent.emplace(spec_);
    }
    positions_.ForEach(*variant, common_.seed, [&](std::unique_ptr<Position> position) {
      const Solution solution = solver.Solve(*position);
      Json json = ToJson(*position, solution);
      if (!common_.json) Print(*position, solution);
      if (agent && solution.best) Examine(*agent, *position, solution, json);
      if (common_.json) PrintJson(json);
    });
    if (moves_ > 1) {
      Note(fmt::format("the agent gave away {:.5f} a move, over {} moves", given_away_ / moves_,
                       moves_));
    }
    return kExitOk;
  }

 private:
  void Examine(SoloAgent& agent, const Position& position, const Solution& solution, Json& json) {
    Rng rng = Rng::For(common_.seed, moves_++, Stream::kWhiteSearch);
    Decision decision;
    agent.NewGame();
    agent.Decide({position, rng, {}}, decision);
    const float loss =
        std::abs(solution.white_value - solution.action_white_values[decision.action]);
    given_away_ += loss;
    json["played"] = position.ActionText(decision.action);
    json["evaluator"] = TextOrNull(spec_.evaluator);
    json["given_away"] = Rounded(loss);
    if (common_.json) return;
    PrintText("{} plays {} and gives away {:.5f}\n", Printable(spec_.Title()),
              position.ActionText(decision.action), loss);
  }

  CommonFlags common_;
  PositionFlags positions_;
  std::optional<std::string> agent_;
  std::optional<std::string> cache_;
  AgentSpec spec_;
  int moves_ = 0;
  double given_away_ = 0;
};

const bool solve_registered = Register<SolveCommand>(
    "solve", "Gives the exact value and the best action of endgames with three men",
    "  alea solve --game riisfeldt --position \"8/8/8/4k3/8/8/8/KQ6 w - -\"\n"
    "  alea solve --game riisfeldt --positions endgames.fen --agent minimax:depth=4 --json");

}  // namespace
}  // namespace alea::cli
