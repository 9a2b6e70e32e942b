#pragma once

// What the party can do between battles.

#include <string>

#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/journey.h"

namespace alea::dungeon {

// In the explorer's order of preference, so it takes the first. There is always one.
void ListChoices(const Rules& rules, const RunState& state, Actions& actions);

// Nothing behind a door is known here, so the action that opens one changes nothing.
void ApplyChoice(const Rules& rules, RunState& state, Action choice);

// The door that `choice` opens, if it opens one.
std::optional<Door> DoorOpenedBy(const Journey& journey, Action choice);

// Ends a shop in which nothing can be had.
void CloseIdleShop(const Rules& rules, RunState& state);

// "heal", "buy:sword", "hire:knight", "deal:devils-rose", "leave", "door:3:tavern", "stairs" or
// "enter".
std::string FormatChoice(const Content& content, Action choice);
// For people, with the price: "buy sword for 18 gold".
std::string DescribeChoice(const Rules& rules, Action choice);

}  // namespace alea::dungeon
