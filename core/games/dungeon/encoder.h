#pragma once

// A battle as a net sees it. Units go by their role and their numbers, never by their kind, so one
// net fits any content. In the lean inputs, places go by their distance to the edge and to the
// enemy, so what a net learns in one corner of a room holds in all four. The others name the tiles.

#include <cstdint>
#include <span>
#include <vector>

#include "alea/core/game/action_space.h"
#include "alea/core/game/encoding.h"
#include "alea/core/games/dungeon/action.h"
#include "alea/core/games/dungeon/state.h"

namespace alea::dungeon {

// At most 16 for each unit, one for what is on each tile, and a few for the whole room.
inline constexpr int kMaxBattleFeatures = 2 * kMaxTeam * 16 + kTiles + 8;

// What `DungeonEncoding` adds to.
const Encoding& BattleEncoding();
PolicyKey PassKey();

// Moves and attacks go by their two tiles. After them comes passing, and then each strike, item and
// spell, by its user's place among the team's tiles and by its target.
ActionSpace::Shape BattleActionShape(const Content& content);
void NumberBattleActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                         int* numbers);

// Each call must get the rules that it was built from.
class Encoder {
 public:
  explicit Encoder(const Content& content);

  int Features(const Rules& rules, const State& state, uint16_t* features) const;
  void Keys(const Rules& rules, const State& state, std::span<const Action> actions,
            PolicyKey* keys) const;

 private:
  // For each kind of unit.
  std::vector<uint8_t> roles_;
};

}  // namespace alea::dungeon
