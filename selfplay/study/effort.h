#pragma once

// How much search and learning fit into a given time. It counts work and reads no clock, so the
// same rules give the same answer on every machine.

#include <cstdint>
#include <memory>

#include "alea/core/eval/net.h"
#include "alea/core/game/variant.h"

namespace alea {

class Effort {
 public:
  // Plays a few quick games with `net`, or if that is null with the default evaluator.
  Effort(const Variant& variant, std::shared_ptr<const Net> net);

  // The budget of `best` at which a game takes about so many seconds of one core.
  uint64_t NodesFor(double seconds_a_game) const;
  // How many games `learn` gets through in about so many seconds of one core.
  int64_t LearningGamesFor(double seconds) const;

 private:
  // Of a game in which each decision has one simulation.
  double seconds_ = 0;
  double plies_ = 0;
  // What one node of `best` costs, in simulations.
  double node_ = 1;
};

}  // namespace alea
