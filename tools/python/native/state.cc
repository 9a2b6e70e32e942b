#include "alea/tools/python/native/state.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::python {

State::State(GamePointer game, std::unique_ptr<Position> start, Rng dice)
    : game_(std::move(game)),
      start_(start->Clone()),
      position_(std::move(start)),
      dice_(dice),
      offspring_(Mix(dice.Next())) {}

State::State(const State& other)
    : game_(other.game_),
      start_(other.start_),
      position_(other.position_->Clone()),
      steps_(other.steps_),
      dice_(other.dice_),
      offspring_(other.offspring_),
      encoded_(other.is_encoded_ ? other.encoded_ : EncodedPosition()),
      is_encoded_(other.is_encoded_) {}

State State::Fork() const {
  State fork = *this;
  fork.dice_ = Rng(offspring_.Next());
  fork.offspring_ = Rng(offspring_.Next());
  return fork;
}

const EncodedPosition& State::Encoded() const {
  if (!is_encoded_) encoded_.Assign(*game_, *position_);
  is_encoded_ = true;
  return encoded_;
}

size_t State::IndexOf(int64_t action) const {
  return FindNumber(Encoded().numbers, action, *position_);
}

size_t State::IndexOf(std::string_view action) const {
  const std::optional<size_t> index = position_->FindAction(action);
  return index ? *index : ParseStep(*position_, action).action;
}

std::vector<std::string> State::History() const {
  std::vector<std::string> texts;
  const std::unique_ptr<Position> replayed = start_->Clone();
  for (const Step step : steps_) {
    texts.push_back(FormatStep(*replayed, step));
    replayed->Apply(step.action, step.outcome);
  }
  return texts;
}

void State::Apply(Step step) {
  steps_.push_back(step);
  position_->Apply(step.action, step.outcome);
  is_encoded_ = false;
}

size_t State::Apply(size_t index, std::optional<int64_t> outcome) {
  OutcomeList outcomes;
  position_->Outcomes(index, outcomes);
  if (outcome && (*outcome < 0 || std::cmp_greater_equal(*outcome, outcomes.size()))) {
    throw InputError("the outcomes of {} are numbered from 0 to {}, so there is no {}",
                     position_->ActionText(index), outcomes.size() - 1, *outcome);
  }
  const size_t chosen = outcome ? *outcome : outcomes.Roll(dice_);
  Apply({index, outcomes[chosen].outcome});
  return chosen;
}

size_t State::Apply(std::string_view step, std::optional<int64_t> outcome) {
  if (const std::optional<size_t> index = position_->FindAction(step)) {
    return Apply(*index, outcome);
  }
  const Step parsed = ParseStep(*position_, step);
  if (outcome) throw InputError("{} names its outcome, so give no other", Quoted(step));
  OutcomeList outcomes;
  position_->Outcomes(parsed.action, outcomes);
  return Apply(parsed.action,
               std::ranges::find(outcomes, parsed.outcome, &Branch::outcome) - outcomes.begin());
}

size_t FindNumber(std::span<const int> numbers, int64_t action, const Position& position) {
  const size_t index = std::ranges::find(numbers, action) - numbers.begin();
  if (index < numbers.size()) return index;
  if (const Verdict verdict = position.Judge(); verdict.IsOver()) {
    throw InputError("cannot play action {}: the game is over ({})", action, verdict.reason);
  }
  throw InputError("action {} is not legal in {}", action, position.Text());
}

}  // namespace alea::python
