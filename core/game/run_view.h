#pragma once

#include <cstdint>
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
  // What the player holds, or held at the end, sorted and without repeats.
  std::vector<std::string> items;
};

// How to find what one piece of content does: play the same seeds with and without `assignment`.
struct Trial {
  enum class Sort : uint8_t { kItem, kSpell, kMonster, kAlly };

  Sort sort;
  std::string name;
  // KEY=VALUE, for the rules.
  std::string assignment;
  // Why it cannot be tried. Empty if it can.
  std::string obstacle;
};

// The capability of a game that is a run: White plays episode after episode, floor by floor, until
// it loses one or has won them all.
class RunView {
 public:
  // `position` must be of this game.
  virtual RunProgress Progress(const Position& position) const = 0;
  // How much the later episodes count in what a net learns, from 0 to 1. The rest of a value is the
  // result of the episode at hand.
  virtual float Discount() const { return 0; }
  // Whether a net that learned these rules has learned to value more than one episode.
  virtual bool TeachesWholeRuns(const RuleSet& /*learned*/) const { return false; }
  virtual std::vector<Trial> Trials() const { return {}; }

 protected:
  ~RunView() = default;
};

}  // namespace alea
