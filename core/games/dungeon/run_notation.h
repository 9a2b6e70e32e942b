#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "alea/core/games/dungeon/run.h"

namespace alea::dungeon {

// The battle's text, then "seed=7 floor=2 at=4 cleared=0,1,3" and, once the hero is slain,
// "killer=bat held=sword+shield". Between battles it ends in such as "phase=shop last=won
// wares=sword+elixir". Rooms go by their order in `Floor::places`.
std::string FormatRun(const Rules& rules, const Run& run, const RunState& state);
// Throws `InputError`.
std::pair<Run, RunState> ParseRun(const Rules& rules, std::string_view text);

}  // namespace alea::dungeon
