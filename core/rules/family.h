#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/core/rules/combat_rule.h"
#include "alea/core/rules/settings.h"

namespace alea {

// What a family is asked to compile.
struct VariantRequest {
  // One of the family's setups.
  std::string_view setup;
  CombatRule combat;
  // The family reads the keys that it knows. Any other is then refused.
  Settings& settings;
  // False for rules that came from a record, a model or the network: they must open no file.
  bool may_read_files;
  std::vector<std::string>& warnings;
};

// Games that share a state type.
struct Family {
  struct Setup {
    std::string_view name;
    std::string_view summary;
    // Optional: another name for it, and the one that it goes by under certain combat.
    std::string_view alias = {};
  };

  std::vector<Setup> setups;
  // The combat rules that its setups can be combined with.
  std::vector<CombatRule> combats = {CombatRule::kCertain};
  std::function<std::unique_ptr<Variant>(const VariantRequest&)> compile;
};

// Those that ship with Alea. This layer knows no game, so core/games defines it.
std::vector<Family> BuiltInFamilies();

// The built-in families, then the registered ones.
const std::vector<Family>& Families();

// Makes a family's setups known to `LoadVariant`. Call it before any thread loads a variant.
void RegisterFamily(Family family);

}  // namespace alea
