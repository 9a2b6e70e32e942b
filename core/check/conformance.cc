#include "alea/core/check/conformance.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// As for a game that agents play.
constexpr int kEndlessPlies = 1'000'000;

void Require(bool holds, std::string_view promise, const Position& position) {
  if (!holds) throw Error("{}, but not in {}", promise, position.Text());
}

void CheckOutcomes(const Position& position) {
  std::set<std::string> after_shared;
  OutcomeList outcomes;
  uint64_t steps = 0;
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    position.Outcomes(action, outcomes);
    steps += outcomes.size();
    Fraction total;
    std::set<uint32_t> codes;
    std::set<std::string> reached;
    std::set<uint64_t> hashes;
    for (const Branch& branch : outcomes) {
      const Fraction chance = outcomes.Chance(branch);
      total = total + chance;
      Require(branch.weight > 0 && std::abs(branch.probability - chance.ToDouble()) <= 1e-6,
              "an outcome's probability must be its weight over the total", position);
      Require(codes.insert(branch.outcome.Code()).second, "an action's outcomes must differ",
              position);
      if (branch.outcome == Outcome::None()) continue;
      const std::unique_ptr<Position> next = position.Clone();
      next->Apply(action, branch.outcome);
      // A run has then left the battle whose states the outcomes tell apart.
      if (next->EpisodeResult() != Result::kUnfinished) continue;
      Require(reached.insert(next->Text()).second,
              "an action's outcomes must lead to different positions", position);
      Require(next->Judge().IsOver() || hashes.insert(next->Hash()).second,
              "the hash must tell an action's outcomes apart", position);
      if (branch.shared) after_shared.insert(next->Text());
    }
    Require(total == Fraction(1), "an action's odds must sum to one", position);
  }
  Require(after_shared.size() <= 1, "shared outcomes must lead to one position", position);
  Require(position.Perft(1) == steps, "perft must count every outcome of every action", position);
}

void CheckText(const Variant& variant, const Position& position) {
  std::unique_ptr<Position> read;
  try {
    read = variant.Parse(position.Text());
  } catch (const InputError& error) {
    throw Error("a position's text must read back, but {} does not: {}", position.Text(),
                error.what());
  }
  const std::span<const ActionCode> codes = position.Actions();
  Require(read->Text() == position.Text() && read->ToAct() == position.ToAct() &&
              std::ranges::equal(read->Actions(), codes),
          "a position's text must read back as the same position", position);
  Require(read->Hash() == position.Hash(), "one position must have one hash", position);
  Require(std::set(codes.begin(), codes.end()).size() == codes.size(),
          "the actions' codes must differ", position);
  for (size_t action = 0; action < codes.size(); ++action) {
    Require(position.FindAction(position.ActionText(action)) == action,
            "an action's text must read back as the same action", position);
  }
}

void CheckInputs(const Encoding& encoding, const Position& position) {
  LeafBatch batch;
  position.Encode(batch);
  Require(std::ranges::all_of(batch.features, [&](int index) { return index < encoding.features; }),
          "features must be within the encoding", position);
  Require(batch.keys.size() == position.Actions().size() &&
              std::ranges::all_of(batch.keys,
                                  [&](PolicyKey key) {
                                    return std::max(key.slot, key.second_slot) < encoding.slots &&
                                           std::max(key.action_class, key.second_class) <
                                               encoding.classes;
                                  }),
          "each action must have a slot and a class within the encoding", position);
}

std::vector<std::unique_ptr<Agent>> EveryAgent(const Variant& variant,
                                               const std::shared_ptr<const SparseNet>& net) {
  std::vector<SearchConfig> configs;
  if (net) configs.push_back({.net = net});
  for (const std::string_view name : variant.Heuristics()) {
    configs.push_back({.heuristic = std::string(name)});
  }
  std::vector<std::unique_ptr<Agent>> agents;
  for (SearchConfig& config : configs) {
    config.budget.nodes = 24;
    config.algorithm = MinimaxOptions{};
    agents.push_back(variant.MakeAgent(config));
    config.algorithm = MctsOptions{};
    agents.push_back(variant.MakeAgent(config));
  }
  return agents;
}

void CheckDecision(Agent& agent, const Position& position, Rng& rng) {
  Decision decision;
  Require(agent.Decide({position, rng, {}}, decision) &&
              decision.action < position.Actions().size() && std::abs(decision.white_value) <= 1,
          "a search must give a legal action and a value from -1 to 1", position);
}

void PlayRandomStep(Position& position, Rng& rng) {
  const size_t action = rng.Below(position.Actions().size());
  OutcomeList outcomes;
  position.Outcomes(action, outcomes);
  const Outcome outcome = outcomes[outcomes.Roll(rng)].outcome;
  const Step read = ParseStep(position, FormatStep(position, {action, outcome}));
  Require(read.action == action && read.outcome == outcome,
          "the text of an action with its outcome must read back", position);
  position.Apply(action, outcome);
}

}  // namespace

void CheckPosition(const Variant& variant, const Position& position) {
  if (const Verdict verdict = position.Judge(); verdict.IsOver()) {
    return Require(position.Actions().empty() && !std::string_view(verdict.reason).empty(),
                   "a finished game must have a reason and no action", position);
  }
  Require(!position.Actions().empty(), "an unfinished game must have a legal action", position);
  CheckOutcomes(position);
  CheckText(variant, position);
  CheckInputs(variant.encoding(), position);
}

int64_t CheckVariant(const Variant& variant, int games, uint64_t seed,
                     const std::shared_ptr<const SparseNet>& net) {
  const std::string& toml = variant.rules().toml;
  if (LoadStoredVariant(toml, Quoted(variant.rules().name))->rules().toml != toml) {
    throw Error("the stored rules must read back as the same rules");
  }
  const Encoding& encoding = variant.encoding();
  if (!encoding.groups.empty() && std::ssize(encoding.groups) != encoding.features) {
    throw Error("an encoding must give a group for every feature, or for none");
  }
  const std::vector<std::unique_ptr<Agent>> agents = EveryAgent(variant, net);
  int64_t positions = 0;
  size_t turn = 0;
  for (int index = 0; index < games; ++index) {
    Rng rng = Rng::For(seed, index, Stream::kDice);
    const std::unique_ptr<Position> position = StartOf(variant, seed, index);
    for (int ply = 0;; ++ply) {
      CheckPosition(variant, *position);
      ++positions;
      if (position->Judge().IsOver()) break;
      Require(ply < kEndlessPlies, "a random game must end", *position);
      if (ply < 4 || ply % 5 == 0) CheckDecision(*agents[turn++ % agents.size()], *position, rng);
      PlayRandomStep(*position, rng);
    }
  }
  return positions;
}

}  // namespace alea
