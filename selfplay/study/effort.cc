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

constexpr uint64_t kPilotGames = 12;
// A simulation encodes a position for each outcome, and scores the actions of one. These are its
// costs in seconds, fitted to the built-in games on the machine of docs/benchmarks.md.
constexpr double kSecondsForAnInput = 12e-9;
constexpr double kSecondsForAnAction = 20e-9;
constexpr size_t kMostOutcomes = 6;
// What playing a position and training on it costs `learn`, in simulations.
constexpr double kLearningSimulations = 50;
constexpr std::array<uint64_t, 13> kBudgets = {16,  32,  50,  75,  100,  150, 200,
                                               300, 400, 600, 800, 1200, 1600};

}  // namespace

Effort::Effort(const Variant& variant) {
  const AgentSpec agent = ParseAgent(
      fmt::format("minimax:nodes=100,eval={}", variant.Heuristics().front()), variant);
  const auto fixture = [](uint64_t n) { return Fixture{.index = n, .start_index = n}; };
  const bool black_searches = variant.DefaultAgent(Player::kBlack).empty();
  OutcomeList outcomes;
  LeafBatch leaf;
  const auto add = [&](const Position& position, int /*ply*/, Step step) {
    if (position.ToAct() == Player::kBlack && !black_searches) return;
    leaf.Clear();
    position.Encode(leaf);
    position.Outcomes(step.action, outcomes);
    const size_t inputs = leaf.features.size() * std::min(outcomes.size(), kMostOutcomes);
    seconds_ += (kSecondsForAnInput * inputs + kSecondsForAnAction * leaf.keys.size()) / kPilotGames;
  };
  PlaySeries({variant, agent, agent, kPilotGames, fixture}, {},
             [&](const PlayedGame& game) { Replay(variant, game.record, add); });
  seconds_ = std::max(seconds_, 1e-6);
}

uint64_t Effort::NodesFor(double seconds_a_game) const {
  return *std::ranges::min_element(kBudgets, {}, [&](uint64_t nodes) {
    return std::abs(std::log(nodes * seconds_ / seconds_a_game));
  });
}

int64_t Effort::LearningGamesFor(double seconds) const {
  return std::max<int64_t>(16, std::llround(seconds / (kLearningSimulations * seconds_)));
}

}  // namespace alea
