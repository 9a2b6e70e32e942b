#pragma once

// Battles and actions as text. docs/dungeon.md specifies both.

#include <string>
#include <string_view>
#include <vector>

#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/state.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::dungeon {

// "10/10/10/10/3xx5/10/10/10/10/10 w ply=4 w:hero@e1,hp=3/5,items=sword b:bat@e7 hp-heart@c3"
std::string FormatBattle(const Rules& rules, const State& state);
// Throws `InputError`. `any_room` also allows the rooms that have no monsters.
State ParseBattle(const Rules& rules, std::string_view text, bool any_room = false);

// "e2e3", "strike:e2e7", "cast:fireball:e2e5", "use:healing-potion:e2e2" or "pass".
std::string FormatAction(const Content& content, Action action);

// Reads a number in a position; `what` names it in the `InputError`.
template <typename T>
T ParseField(std::string_view what, std::string_view text, T min, T max) {
  const std::optional<T> number = ParseNumber<T>(text);
  if (!number || *number < min || *number > max) {
    throw InputError("{} must be a whole number from {} to {}, not {}", what, min, max,
                     Quoted(text));
  }
  return *number;
}

// The names of some items, joined by `separator`.
std::string ItemNames(const Content& content, const std::vector<ItemId>& items,
                      std::string_view separator);

}  // namespace alea::dungeon
