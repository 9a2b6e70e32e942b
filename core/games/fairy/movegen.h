#pragma once

#include "alea/core/games/fairy/action.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// Every legal action. None once a goal is met, or a royal piece is slain.
void GenerateActions(const Rules& rules, const State& state, Actions& actions);
int CountActions(const Rules& rules, const State& state);

// The legal attacks, and perhaps other legal actions.
void GenerateAttacks(const Rules& rules, const State& state, Actions& actions);

// These two go by the pieces and the rules of check and of capture, and by no goal. With dice they
// keep to the types that those show, but take no thought for the rest of the turn.
void GenerateMoves(const Rules& rules, const State& state, Actions& moves);
bool HasMove(const Rules& rules, const State& state);

// One that leaves any royal piece of its own unattacked, whatever the rule of check.
bool HasSafeMove(const Rules& rules, const State& state);
// Whether the mover is in check, and has no safe move.
bool IsMated(const Rules& rules, const State& state);

// Those that the rules of check allow. Each crossing can be attacked from few squares.
FixedList<Action, 64> EnPassantAttacks(const Rules& rules, const State& state);

}  // namespace alea::fairy
