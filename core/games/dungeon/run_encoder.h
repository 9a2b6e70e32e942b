#pragma once

// What a net sees of a run besides the battle: how far the party has come, and all that it carries
// on. Items and spells go by what they do, never by their kind.

#include <cstdint>
#include <optional>
#include <span>

#include "alea/core/game/encoding.h"
#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/journey.h"

namespace alea::dungeon {

// Each count at its most, and two for each spell and each thing in the pack.
inline constexpr int kMaxPartyFeatures = 96 + 2 * (kMaxSpells + kMaxPack);

// That of battles, with these inputs after them.
const Encoding& DungeonEncoding();

int PartyFeatures(const Rules& rules, const RunState& state, uint16_t* features);
void ChoiceKeys(const Rules& rules, std::span<const Action> choices, PolicyKey* keys);

// A number of its own for each of a position's choices, below `kTiles * kTiles`. Nothing for the
// key of an action in a battle.
std::optional<int> ChoiceNumber(PolicyKey key);

}  // namespace alea::dungeon
