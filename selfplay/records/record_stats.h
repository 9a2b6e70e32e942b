#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "alea/core/game/variant.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Counts that need no replay.
class RecordStats {
 public:
  int64_t games = 0;
  int64_t plies = 0;
  // The rolls of a game without attacks are not among them.
  int64_t attacks = 0;
  // Attacks that did no damage.
  int64_t misses = 0;
  // By `Result`.
  std::array<int64_t, 4> results{};
  // Games, by why they ended and by the name of their rules. A name of more than 256 bytes, or
  // one after the first 1,000, counts as "(others)". Other rules with a name that is taken are
  // "NAME (2)" and so on.
  std::map<std::string, int64_t> reasons;
  std::map<std::string, int64_t> variants;
  // Under the same names, by `Result`.
  std::map<std::string, std::array<int64_t, 4>> variant_results;

  void Add(const Variant& variant, const v1::Game& game);
  int64_t Count(Result result) const { return results[static_cast<size_t>(result)]; }
  // False if none of the games has rules with attacks.
  bool HasAttacks() const { return has_attacks_; }

 private:
  std::string NameOf(const RuleSet& rules);

  // By a hash of the rules.
  std::map<size_t, std::string> names_;
  bool has_attacks_ = false;
};

}  // namespace alea
