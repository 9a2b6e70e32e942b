#pragma once

#include <filesystem>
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

  // A built-in rule file. Like a setup, it can be named with a combat rule after a plus.
  struct Preset {
    std::string_view name;
    std::string_view summary;
    std::string_view toml;
    // What UCI engines call it.
    std::string_view alias = {};
  };

  std::vector<Setup> setups;
  // The combat rules that its setups can be combined with.
  std::vector<CombatRule> combats = {CombatRule::kCertain};
  std::function<std::unique_ptr<Variant>(const VariantRequest&)> compile;
  std::vector<Preset> presets = {};
  // Optional: turns a section of an `.ini` file into the keys of a rule file.
  std::function<Settings(const std::filesystem::path& file, std::string_view section)> read_ini =
      {};
};

// Those that ship with Alea. This layer knows no game, so core/games defines it.
std::vector<Family> BuiltInFamilies();

// The built-in families, then the registered ones.
const std::vector<Family>& Families();

// Goes by the letters and digits of the name or the alias alone, in any case. Null if there is
// none.
const Family::Preset* PresetNamed(std::string_view name);

// Makes a family's setups known to `LoadVariant`. Call it before any thread loads a variant.
void RegisterFamily(Family family);

}  // namespace alea
