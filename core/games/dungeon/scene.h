#pragma once

#include "alea/core/game/scene.h"
#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

Scene SceneOfRoom(const Rules& rules, const State& state);
Gesture GestureOfAction(const Rules& rules, Action action);

}  // namespace alea::dungeon
