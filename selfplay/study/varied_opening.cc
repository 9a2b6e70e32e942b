#include "alea/selfplay/study/varied_opening.h"

#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace alea {
namespace {

// Of each side.
constexpr int kOpeningTurns = 4;
// Each costs a search.
constexpr size_t kMostAlternatives = 6;
// Between values on the scale of atanh. That is two points in a hundred in an even game, and less
// in a lopsided one.
constexpr float kOpeningMargin = 0.04f;

// False for a value of -1 or 1, so a proven line is never left.
bool AboutEqual(float a, float b) {
  return std::abs(std::atanh(a) - std::atanh(b)) <= kOpeningMargin;
}

// After its own search, it searches the position that follows its choice, and then those that
// follow other actions in a random order, until one has about the same value. Only actions without
// a roll take part, so it neither seeks nor shuns the dice.
class VariedOpening final : public Agent {
 public:
  explicit VariedOpening(std::unique_ptr<Agent> agent) : agent_(std::move(agent)) {}

  void NewGame() override {
    agent_->NewGame();
    turns_ = 0;
    trials_.clear();
    after_.reset();
  }

  bool Decide(const Turn& turn, Decision& decision) override {
    if (turns_ == kOpeningTurns) return agent_->Decide(turn, decision);
    if (trials_.empty()) {
      if (!agent_->Decide(turn, own_)) return false;
      PlanTrials(turn);
    }
    while (!trials_.empty()) {
      const size_t action = trials_.back();
      const std::optional<float> value = ValueAfter(turn, action);
      if (!value) return false;
      trials_.pop_back();
      if (action == own_.action) {
        own_value_ = *value;
      } else if (AboutEqual(*value, own_value_)) {
        own_.action = action;
        trials_.clear();
      }
    }
    ++turns_;
    decision = own_;
    return true;
  }

 private:
  void PlanTrials(const Turn& turn) {
    OutcomeList outcomes;
    const auto is_sure = [&](size_t action) {
      turn.position.Outcomes(action, outcomes);
      return outcomes.size() == 1;
    };
    if (!own_.searched || !is_sure(own_.action)) return;
    std::vector<size_t> order;
    for (size_t action = 0; action < turn.position.Actions().size(); ++action) {
      if (is_sure(action)) order.push_back(action);
    }
    turn.rng.Shuffle(std::span(order));
    // Its own choice has its place in the order too, and needs no trial there.
    for (size_t i = 0; i < kMostAlternatives && order[i] != own_.action; ++i) {
      trials_.push_back(order[i]);
    }
    if (!trials_.empty()) trials_.push_back(own_.action);
  }

  // White's. Nothing while the agent waits for its queue.
  std::optional<float> ValueAfter(const Turn& turn, size_t action) {
    if (!after_) {
      OutcomeList outcomes;
      turn.position.Outcomes(action, outcomes);
      after_ = turn.position.Clone();
      after_->Apply(action, outcomes[0].outcome);
    }
    if (const Verdict verdict = after_->Judge(); verdict.IsOver()) {
      reply_.white_value = WhiteValue(verdict.result);
    } else if (!agent_->Decide({*after_, turn.rng, turn.stop}, reply_)) {
      return std::nullopt;
    }
    after_.reset();
    return reply_.white_value;
  }

  const std::unique_ptr<Agent> agent_;
  int turns_ = 0;

  // A turn's state, which lasts while the agent waits for its queue.
  Decision own_;
  float own_value_ = 0;
  // The actions still to be searched, last first.
  std::vector<size_t> trials_;
  std::unique_ptr<Position> after_;
  Decision reply_;
};

}  // namespace

AgentSpec WithVariedOpening(AgentSpec spec) {
  spec.make = [make = std::move(spec.make)](LeafQueue* queue) {
    return std::make_unique<VariedOpening>(make(queue));
  };
  return spec;
}

}  // namespace alea
