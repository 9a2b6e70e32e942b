#pragma once

#include <cstdint>
#include <stop_token>
#include <string_view>
#include <vector>

#include "alea/core/dice/outcome.h"
#include "alea/core/dice/rng.h"
#include "alea/core/game/variant.h"

namespace alea {

// What a search learned of one legal action.
struct ActionReport {
  // The share that search would give it: the target for a net's policy.
  float policy = 0;
  // Simulations spent on it, for MCTS.
  uint32_t visits = 0;
  // False if the action was not searched, or only found to be no better than the best.
  bool has_value = false;
  float white_value = 0;
};

struct Decision {
  // An index into the position's actions.
  size_t action = 0;
  // False for an agent that does not search; the values and reports are then empty.
  bool searched = false;
  float white_value = 0;
  // Positions visited or, for MCTS, simulations.
  uint64_t nodes = 0;
  // The last depth that minimax completed.
  int depth = 0;
  // One for each legal action.
  std::vector<ActionReport> reports;
  // The value after each outcome of the chosen action, if the search knows them all.
  FixedList<float, kMaxOutcomes> outcome_white_values;
  // MCTS filled its memory before it had spent its budget.
  bool cut_short = false;

  // Keeps the memory.
  void Clear() {
    searched = false;
    white_value = 0;
    nodes = 0;
    depth = 0;
    cut_short = false;
    reports.clear();
    outcome_white_values.clear();
  }
};

// What an agent gets for one decision. All of it must stay in place until the decision is made.
struct Turn {
  // Not finished.
  const Position& position;
  // The agent's own generator, never the referee's.
  Rng& rng;
  // Asks for the best action so far, at once.
  const std::stop_token& stop;
};

// A player of one game at a time, on one thread at a time.
class Agent {
 public:
  virtual ~Agent() = default;

  // Forgets earlier games, so that a game does not depend on which agent object played it.
  virtual void NewGame() {}
  // After `NewGame`: the game began at `start`, and went on with `steps`, as `PlaySteps` reads
  // them. Only an agent in another process needs this, since a position holds its own history.
  virtual void Recall(const Position& /*start*/, std::string_view /*steps*/) {}

  // Returns true with `decision` filled in. Returns false if the agent has put leaves in its
  // `LeafQueue`: flush that, then call again with the same turn.
  virtual bool Decide(const Turn& turn, Decision& decision) = 0;
};

// Plays each legal action with the same chance.
class RandomAgent final : public Agent {
 public:
  bool Decide(const Turn& turn, Decision& decision) override {
    decision.Clear();
    decision.action = turn.rng.Below(turn.position.Actions().size());
    return true;
  }
};

}  // namespace alea
