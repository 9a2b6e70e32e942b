#pragma once

#include <cstdint>
#include <unordered_set>

#include "alea/core/game/variant.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Equal for games with the same start, actions and outcomes. Not to be stored.
uint64_t HashOf(const v1::Game& game);

// Tells the copies of a game, which have its rules, seed, index and steps. Two games of one series
// are never copies, even if they went the same way.
class SeenGames {
 public:
  // False for a copy of an earlier game.
  bool Add(const RuleSet& rules, const v1::Game& game);
  int64_t copies() const { return copies_; }

 private:
  std::unordered_set<uint64_t> hashes_;
  int64_t copies_ = 0;
};

}  // namespace alea
