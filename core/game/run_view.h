#pragma once

#include <string>
#include <vector>

#include "alea/core/game/variant.h"

namespace alea {

// How far a run has come.
struct RunProgress {
  int floors = 0;
  int floors_survived = 0;
  // What ended the run. Empty while it goes on.
  std::string killer;
  // What the player holds, or held at the end, sorted and without repeats. To weigh an item, read
  // this whenever `floors_survived` rises: at the end, longer runs hold more of everything.
  std::vector<std::string> items;
};

// The capability of a game that is a run: White plays episode after episode, floor by floor, until
// it loses one or has won them all.
class RunView {
 public:
  // `position` must be of this game.
  virtual RunProgress Progress(const Position& position) const = 0;

 protected:
  ~RunView() = default;
};

}  // namespace alea
