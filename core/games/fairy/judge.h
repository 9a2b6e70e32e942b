#pragma once

#include "alea/core/game/history.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// Every way to end but repetition.
Verdict Judge(const Rules& rules, const State& state);

// By the goals beside mate, if there are any.
Verdict OtherGoalsVerdict(const Rules& rules, const State& state);

// The endings after which nobody could play on: a slain royal piece, or a goal that is met.
inline Verdict GoalVerdict(const Rules& rules, const State& state) {
  for (const Player owner : kColours) {
    if (rules.has_royal[Index(owner)] && state.Royal(owner) == kNoSquare) [[unlikely]] {
      return {ResultFor(owner, rules.goals.mate), "king-slain"};
    }
  }
  return rules.goals.HasMoreThanMate() ? OtherGoalsVerdict(rules, state) : Verdict{};
}

// In the middle of a turn: whether the game would be over if the turn stopped here.
bool EndsTurn(const Rules& rules, const State& state);

inline Repetition RepetitionAt(const Rules& rules, const State& state) {
  return {rules.goals.repetitions, {ResultFor(state.mover, rules.goals.repetition), "repetition"}};
}

}  // namespace alea::fairy
