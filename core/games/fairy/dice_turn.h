#pragma once

// Turns in which each die allows one move of the type that it shows.

#include "alea/core/games/fairy/action.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

// Keeps those of the mover's `moves` that begin a legal turn: one that spends as many dice as any
// could, or else one that ends the game. Every attack is supposed to succeed.
void KeepBeginningsOfTurns(const Rules& rules, const State& state, Actions& moves);

// The chance that the side other than `owner` could take its royal piece in a turn that began now,
// with up to three moves, were every attack to succeed.
float RiskToRoyal(const Rules& rules, const State& state, Player owner);

}  // namespace alea::fairy
