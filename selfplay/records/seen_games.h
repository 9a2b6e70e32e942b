#pragma once

#include <cstdint>
#include <unordered_map>

#include "alea/core/game/variant.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Names the agent that searched a game again.
inline constexpr const char* kLabellerTag = "Labeller";

// Equal for games with the same start, actions and outcomes. Not to be stored.
uint64_t HashOf(const v1::Game& game);

// Tells the copies of a game, which have its rules, seed, index and steps. Two games of one series
// are never copies, even if they went the same way.
class SeenGames {
 public:
  // False for a copy of an earlier game.
  bool Add(const RuleSet& rules, const v1::Game& game);
  int64_t copies() const { return copies_; }
  // A copy had another labeller than the game that came first.
  bool has_rival_labels() const { return has_rival_labels_; }

 private:
  // With the hash of each game's labeller, or 0.
  std::unordered_map<uint64_t, size_t> hashes_;
  bool has_rival_labels_ = false;
  int64_t copies_ = 0;
};

}  // namespace alea
