#include "alea/selfplay/study/effort.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/play/series.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

constexpr uint64_t kPilotGames = 16;
// A simulation encodes a position for each outcome that it opens, and scores the actions of one.
// These are its costs in seconds, fitted to the built-in games on the machine of
// docs/benchmarks.md.
constexpr double kSecondsForASimulation = 600e-9;
constexpr double kSecondsForAnInput = 9e-9;
constexpr double kSecondsForAnAction = 15e-9;
constexpr double kShareOfOutcomesOpened = 0.25;
constexpr size_t kMostOutcomes = 24;
// In simulations: a node of minimax, and what `learn` spends on a position.
constexpr double kMinimaxNode = 0.8;
constexpr double kLearningSimulations = 60;
// The searches that vary a game's opening, as a number of plies.
constexpr double kOpeningPlies = 32;
constexpr std::array<uint64_t, 9> kBudgets = {16, 32, 50, 75, 100, 150, 200, 300, 400};

}  // namespace

Effort::Effort(const Variant& variant, std::shared_ptr<const Net> net) {
  // The lengths of games depend much on who judges them.
  const AgentSpec agent =
      ParseAgent("best:nodes=48,transfer=true", variant, {.default_net = std::move(net)});
  node_ = agent.search == "minimax" ? kMinimaxNode : 1;
  const std::string bot(variant.DefaultAgent(Player::kBlack));
  const AgentSpec black = bot.empty() ? agent : ParseAgent(bot, variant);
  const auto fixture = [](uint64_t n) { return Fixture{.index = n, .start_index = n}; };
  OutcomeList outcomes;
  LeafBatch leaf;
  const auto add = [&](const Position& position, int /*ply*/, Step step) {
    if (position.ToAct() == Player::kBlack && !bot.empty()) return;
    plies_ += 1.0 / kPilotGames;
    leaf.Clear();
    position.Encode(leaf);
    position.Outcomes(step.action, outcomes);
    const double opened =
        1 + kShareOfOutcomesOpened * (std::min(outcomes.size(), kMostOutcomes) - 1);
    const double encoding = kSecondsForASimulation + kSecondsForAnInput * leaf.features.size();
    seconds_ += (opened * encoding + kSecondsForAnAction * leaf.keys.size()) / kPilotGames;
  };
  PlaySeries({variant, agent, black, kPilotGames, fixture}, {},
             [&](const PlayedGame& game) { Replay(variant, game.record, add); });
  seconds_ = std::max(seconds_, 1e-6);
}

uint64_t Effort::NodesFor(double seconds_a_game) const {
  const double for_a_node = node_ * seconds_ * (1 + kOpeningPlies / std::max(plies_, 1.0));
  return *std::ranges::min_element(kBudgets, {}, [&](uint64_t nodes) {
    return std::abs(std::log(nodes * for_a_node / seconds_a_game));
  });
}

int64_t Effort::LearningGamesFor(double seconds) const {
  return std::max<int64_t>(16, std::llround(seconds / (kLearningSimulations * seconds_)));
}

}  // namespace alea
