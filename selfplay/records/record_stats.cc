#include "alea/selfplay/records/record_stats.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

namespace alea {
namespace {

constexpr size_t kMaxNames = 1000;
constexpr size_t kMaxNameBytes = 256;
constexpr const char* kOthers = "(others)";

void Tally(const std::string& name, std::map<std::string, int64_t>& counts) {
  const bool fits =
      name.size() <= kMaxNameBytes && (counts.size() < kMaxNames || counts.contains(name));
  ++(fits ? counts[name] : counts[kOthers]);
}

}  // namespace

void RecordStats::Add(const Variant& variant, const v1::Game& game) {
  ++games;
  plies += game.actions_size();
  if (variant.HasAttacks()) {
    has_attacks_ = true;
    for (const uint32_t code : game.outcomes()) {
      if (code / 256 == Outcome::kDiceMark) continue;
      attacks += code != Outcome::None().Code() ? 1 : 0;
      misses += code % 256 == Outcome::Damage(0).Code() ? 1 : 0;
    }
  }
  ++results[game.result()];
  Tally(game.reason(), reasons);
  const std::string name = NameOf(variant.rules());
  ++variants[name];
  ++variant_results[name][game.result()];
}

std::string RecordStats::NameOf(const RuleSet& rules) {
  const size_t hash = std::hash<std::string>()(rules.toml);
  if (const auto known = names_.find(hash); known != names_.end()) return known->second;
  if (rules.name.size() > kMaxNameBytes || variants.size() >= kMaxNames) return kOthers;
  std::string name = rules.name;
  for (int n = 2; variants.contains(name); ++n) name = fmt::format("{} ({})", rules.name, n);
  return names_[hash] = name;
}

}  // namespace alea
