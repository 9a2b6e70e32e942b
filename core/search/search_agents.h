#pragma once

// Searches behind the `Agent` interface.

#include <algorithm>
#include <utility>
#include <vector>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/game/game_position.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/mcts/mcts.h"
#include "alea/core/search/request.h"

namespace alea {

// An agent is only ever shown positions of the variant that made it.
template <Playable G>
const GamePosition<G>& PositionOf(const Turn& turn) {
  return static_cast<const GamePosition<G>&>(turn.position);
}

// A search with an evaluator of its own, which never has to wait.
template <Playable G, typename Search, Evaluator<G> E>
class LocalAgent final : public SearchAgent {
 public:
  template <typename... Arguments>
  explicit LocalAgent(E evaluator, Arguments&&... arguments)
      : evaluator_(std::move(evaluator)), search_(std::forward<Arguments>(arguments)...) {}

  void NewGame() override { search_.NewGame(); }

  bool Decide(const Turn& turn, Decision& decision) override {
    const GamePosition<G>& position = PositionOf<G>(turn);
    search_.Search(evaluator_, position.state(), position.history(), turn.rng, turn.stop, decision,
                   request());
    return true;
  }

 private:
  E evaluator_;
  Search search_;
};

// MCTS that pauses at each leaf, so that many games share one batch. It asks for a leaf's value and
// priors together, and builds the same tree as it would with that net at hand.
template <Playable G>
class BatchedMctsAgent final : public SearchAgent {
 public:
  BatchedMctsAgent(const G& game, const MctsOptions& options, Budget budget, LeafQueue& queue)
      : game_(game), queue_(queue), mcts_(game, options, budget, true) {}

  void NewGame() override {
    waiting_ = false;
    mcts_.NewGame();
  }

  bool Decide(const Turn& turn, Decision& decision) override {
    if (waiting_) {
      TakeAnswers();
      waiting_ = mcts_.Continue(turn.stop) != Mcts<G>::Need::kNothing;
    } else {
      mcts_.Start(PositionOf<G>(turn).state(), PositionOf<G>(turn).history(), turn.rng, request());
      waiting_ = true;
    }
    if (waiting_) {
      Ask();
    } else {
      mcts_.Report(decision);
    }
    return !waiting_;
  }

 private:
  void Ask() {
    first_leaf_ = queue_.leaves().size();
    first_key_ = queue_.leaves().keys.size();
    asked_.clear();
    counts_.clear();
    ActionList<G> actions;
    for (const mcts::NodeId node : mcts_.tree().unvalued()) {
      const auto& state = mcts_.tree().node(node).state;
      game_.LegalActions(state, actions);
      EncodeLeaf<G>(game_, state, actions, queue_.leaves());
      asked_.insert(asked_.end(), actions.begin(), actions.end());
      counts_.push_back(actions.size());
    }
  }

  void TakeAnswers() {
    const Predictions& answers = queue_.predictions();
    size_t first = 0;
    for (size_t i = 0; i < counts_.size(); first += counts_[i++]) {
      const mcts::NodeId node = mcts_.tree().unvalued()[i];
      const Player mover = game_.ToAct(mcts_.tree().node(node).state);
      mcts_.SetValue(node, ValueFor(mover, answers.mover_values[first_leaf_ + i]));
      float logits[G::kMaxActions];
      std::copy_n(&answers.logits[first_key_ + first], counts_[i], logits);
      mcts_.SetPriors(node, {&asked_[first], counts_[i]}, {logits, counts_[i]});
    }
  }

  const G& game_;
  LeafQueue& queue_;
  Mcts<G> mcts_;
  bool waiting_ = false;
  // The legal actions of its leaves in the queue, end to end, and how many each has.
  std::vector<typename G::Action> asked_;
  std::vector<size_t> counts_;
  // Where the first of them stands there.
  size_t first_leaf_ = 0;
  size_t first_key_ = 0;
};

}  // namespace alea
