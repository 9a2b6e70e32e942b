#pragma once

// Played actions as text: "e2e4 d7d5 e4d5:0".

#include <string>
#include <string_view>

#include "alea/core/game/variant.h"

namespace alea {

// An action and what chance made of it.
struct Step {
  // An index into the position's actions.
  size_t action;
  Outcome outcome;
};

std::string FormatStep(const Position& position, Step step);

// The outcome may be left out where only one is possible. Throws `InputError`.
Step ParseStep(const Position& position, std::string_view text);

// Plays a list of steps, separated by spaces. Throws `InputError`.
void PlaySteps(Position& position, std::string_view steps);

}  // namespace alea
