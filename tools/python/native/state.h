#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/tools/python/native/dense_game.h"

namespace alea::python {

// A game under way, with its start, its steps and its dice. Actions are named by their numbers.
// Whatever takes an action or text throws `InputError` for one that is not legal.
class State {
 public:
  State(GamePointer game, std::unique_ptr<Position> start, Rng dice);
  State(const State& other);
  State(State&&) = default;

  // A copy with new dice, which neither foretells this one's rolls nor changes them.
  State Fork() const;

  const GamePointer& game() const { return game_; }
  const Position& position() const { return *position_; }
  const std::shared_ptr<const Position>& start() const { return start_; }
  const std::vector<Step>& steps() const { return steps_; }
  Rng dice() const { return dice_; }
  const EncodedPosition& Encoded() const;

  // Into the position's actions.
  size_t IndexOf(int64_t action) const;
  size_t IndexOf(std::string_view action) const;
  // The steps as text.
  std::vector<std::string> History() const;

  // It must be legal.
  void Apply(Step step);
  // Without an `outcome` it rolls. Returns the index of the outcome.
  size_t Apply(size_t index, std::optional<int64_t> outcome);
  // The text may give the outcome.
  size_t Apply(std::string_view step, std::optional<int64_t> outcome);

 private:
  GamePointer game_;
  std::shared_ptr<const Position> start_;
  std::unique_ptr<Position> position_;
  std::vector<Step> steps_;
  Rng dice_;
  // Seeds the forks.
  mutable Rng offspring_;
  mutable EncodedPosition encoded_;
  mutable bool is_encoded_ = false;
};

// The index of `action` among `numbers`, which are those of `position`. Throws `InputError`.
size_t FindNumber(std::span<const int> numbers, int64_t action, const Position& position);

}  // namespace alea::python
