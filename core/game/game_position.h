#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/game.h"
#include "alea/core/game/history.h"
#include "alea/core/game/perft.h"
#include "alea/core/game/variant.h"
#include "alea/core/util/text.h"

namespace alea {

// Adds a state to `batch`, with a key for each of `actions`.
template <Learnable G>
void EncodeLeaf(const G& game, const typename G::State& state,
                std::span<const typename G::Action> actions, LeafBatch& batch) {
  uint16_t features[G::kMaxFeatures];
  PolicyKey keys[G::kMaxActions];
  const size_t count = game.Features(state, features);
  game.PolicyKeys(state, actions, keys);
  batch.Add({features, count}, {keys, actions.size()});
}

// The `Position` of a game type. Agents of that type cast back to it.
template <Playable G>
class GamePosition : public Position {
 public:
  using State = G::State;
  using Action = G::Action;

  GamePosition(const G& game, const State& state) : game_(game), state_(state) { Refresh(); }

  std::unique_ptr<Position> Clone() const override { return std::make_unique<GamePosition>(*this); }

  Player ToAct() const override { return game_.ToAct(state_); }
  Verdict Judge() const override { return verdict_; }
  uint64_t Hash() const override { return game_.Hash(state_); }
  std::span<const ActionCode> Actions() const override { return codes_; }

  void Outcomes(size_t action, OutcomeList& outcomes) const override {
    game_.Outcomes(state_, actions_[action], outcomes);
  }

  void Apply(size_t action, Outcome outcome) override {
    history_.push_back(game_.Hash(state_));
    game_.Apply(state_, actions_[action], outcome);
    if (game_.ReversiblePlies(state_) == 0) history_.clear();
    Refresh();
  }

  bool PlayOn() override {
    if (verdict_.result != Result::kDraw) return !verdict_.IsOver();
    ListActions();
    if (!actions_.empty()) verdict_ = {};
    return !actions_.empty();
  }

  std::string Text() const override { return game_.FormatState(state_); }
  std::string Draw(bool colour) const override { return game_.Draw(state_, colour); }

  std::string ActionText(size_t action) const override {
    return game_.FormatAction(state_, actions_[action]);
  }

  std::string OutcomeSuffix(Outcome outcome) const override {
    if constexpr (requires { game_.FormatDice(outcome); }) {
      if (outcome.IsDice()) return ':' + game_.FormatDice(outcome);
    }
    return outcome.Suffix();
  }

  std::optional<size_t> FindAction(std::string_view text) const override {
    // Programs write an action as we do, and a server reads whole games of them for each call.
    for (size_t i = 0; i < actions_.size(); ++i) {
      if (ActionText(i) == text) return i;
    }
    if constexpr (requires { game_.ParseAction(state_, text); }) {
      if (const std::optional<Action> action = game_.ParseAction(state_, text)) {
        return IndexOf(*action);
      }
    }
    const std::string lower = Lower(text);
    for (size_t i = 0; i < actions_.size(); ++i) {
      if (Lower(ActionText(i)) == lower) return i;
    }
    return std::nullopt;
  }

  void Encode(LeafBatch& batch) const override { EncodeLeaf(game_, state_, actions(), batch); }
  uint64_t Perft(int depth) const override { return alea::Perft(game_, state_, depth); }

  const G& game() const { return game_; }
  const State& state() const { return state_; }
  const History& history() const { return history_; }
  std::span<const Action> actions() const { return actions_; }

  std::optional<size_t> IndexOf(Action action) const {
    const size_t index = std::ranges::find(actions_, action) - actions_.begin();
    return index < actions_.size() ? std::optional(index) : std::nullopt;
  }

 protected:
  // Goes on from another state with no past, as when a run enters its next battle.
  void Reset(const State& state) {
    state_ = state;
    history_.clear();
    Refresh();
  }

 private:
  void Refresh() {
    verdict_ = alea::Judge(game_, state_, history_);
    actions_.clear();
    codes_.clear();
    if (!verdict_.IsOver()) ListActions();
  }

  void ListActions() {
    game_.LegalActions(state_, actions_);
    codes_.resize(actions_.size());
    std::ranges::transform(actions_, codes_.begin(), [](Action action) { return action.Code(); });
  }

  const G& game_;
  State state_;
  History history_;
  Verdict verdict_;
  ActionList<G> actions_;
  FixedList<ActionCode, G::kMaxActions> codes_;
};

}  // namespace alea
