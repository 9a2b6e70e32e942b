#pragma once

// Searches behind the `Agent` interface.

#include <algorithm>
#include <utility>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/game/game_position.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/mcts.h"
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

  void NewGame() override {
    if constexpr (requires { search_.NewGame(); }) search_.NewGame();
  }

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

  void NewGame() override { waiting_ = false; }

  bool Decide(const Turn& turn, Decision& decision) override {
    if (waiting_) {
      TakeAnswers();
      waiting_ = mcts_.Continue(turn.stop) != Mcts<G>::Need::kNothing;
    } else {
      mcts_.Heed(request());
      mcts_.Start(PositionOf<G>(turn).state(), PositionOf<G>(turn).history(), turn.rng);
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
    asked_.resize(mcts_.tree().unvalued().size());
    for (size_t i = 0; i < asked_.size(); ++i) {
      const auto& state = mcts_.tree().state(mcts_.tree().unvalued()[i]);
      game_.LegalActions(state, asked_[i]);
      EncodeLeaf<G>(game_, state, asked_[i], queue_.leaves());
    }
  }

  void TakeAnswers() {
    const Predictions& answers = queue_.predictions();
    const float* next_logit = &answers.logits[first_key_];
    for (size_t i = 0; i < asked_.size(); ++i) {
      const auto node = mcts_.tree().unvalued()[i];
      const Player mover = game_.ToAct(mcts_.tree().state(node));
      mcts_.SetValue(node, ValueFor(mover, answers.mover_values[first_leaf_ + i]));
      float logits[G::kMaxActions];
      std::copy_n(next_logit, asked_[i].size(), logits);
      next_logit += asked_[i].size();
      mcts_.SetPriors(node, asked_[i], {logits, asked_[i].size()});
    }
  }

  const G& game_;
  LeafQueue& queue_;
  Mcts<G> mcts_;
  bool waiting_ = false;
  // The legal actions of each leaf in the queue, and where the first one stands there.
  FixedList<ActionList<G>, kMaxOutcomes> asked_;
  size_t first_leaf_ = 0;
  size_t first_key_ = 0;
};

}  // namespace alea
