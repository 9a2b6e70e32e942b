#include "alea/core/rules/load_variant.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <optional>

#include <fmt/ranges.h>

#include "alea/core/rules/family.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unpacker.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxExtends = 32;

std::vector<std::string_view> SetupNames() {
  std::vector<std::string_view> names;
  for (const Family& family : Families()) {
    for (const Family::Setup& setup : family.setups) names.push_back(setup.name);
  }
  return names;
}

std::vector<Family::Setup> SetupsWithAlias() {
  std::vector<Family::Setup> setups;
  for (const Family& family : Families()) {
    std::ranges::copy_if(family.setups, std::back_inserter(setups),
                         [](const Family::Setup& setup) { return !setup.alias.empty(); });
  }
  return setups;
}

const Family& FamilyOf(std::string_view setup) {
  return *std::ranges::find_if(Families(), [&](const Family& family) {
    return std::ranges::count(family.setups, setup, &Family::Setup::name) > 0;
  });
}

// The keys that a name such as "shecs+wounds" stands for. Throws if it is not such a name.
Settings BuiltInSettings(std::string_view game, const std::string& origin) {
  const std::vector<std::string_view> setups = SetupNames();
  const std::string lower = Lower(game);
  Settings settings;
  for (std::string_view half : Split(lower, '+')) {
    half = Trim(half);
    for (const Family::Setup& setup : SetupsWithAlias()) {
      if (half == setup.alias) half = setup.name;
    }
    const bool is_setup = std::ranges::count(setups, half) > 0;
    if (!is_setup && std::ranges::count(kCombatNames, half) == 0) {
      std::vector<std::string_view> names = setups;
      names.insert(names.end(), kCombatNames.begin(), kCombatNames.end());
      for (const Family::Setup& setup : SetupsWithAlias()) names.push_back(setup.alias);
      throw InputError("{}: {}", origin, UnknownName("game", half, names));
    }
    const std::string_view key = is_setup ? "setup.name" : "combat.name";
    if (settings.Has(key)) {
      throw InputError("{}: {} names two {}; write SETUP+COMBAT", origin, Quoted(game),
                       is_setup ? "setups" : "combat rules");
    }
    settings.Set(key, {.text = std::string(half), .origin = origin});
  }
  return settings;
}

// Reads a game's name or file, and all that it extends. `chain` holds the files that led here.
Settings ReadGame(const Setting& game, std::vector<fs::path> chain) {
  const fs::path path = game.text == "-" ? "-" : (game.folder / game.text).lexically_normal();
  std::error_code error;
  const bool is_file = path == "-" || fs::exists(path, error);
  if (IsBuiltInGame(game.text) ||
      (!is_file && game.text.find_first_of("./") == std::string::npos)) {
    return BuiltInSettings(game.text, game.origin);
  }
  if (!is_file) throw InputError("{}: there is no file {}", game.origin, Quoted(path.string()));

  const bool cycle = std::ranges::any_of(
      chain, [&](const fs::path& earlier) { return fs::equivalent(earlier, path, error); });
  chain.push_back(path);
  if (cycle || chain.size() > kMaxExtends) {
    std::string files;
    for (const fs::path& file : chain) files += (files.empty() ? "" : " -> ") + file.string();
    throw InputError("{}: extends {}: {}", game.origin,
                     cycle ? "makes a cycle" : "goes through too many files", files);
  }

  Settings own = ReadTomlFile(path);
  if (!own.Has("extends") && !own.Has("name") && own.Children("setup").empty() &&
      own.Children("combat").empty() && own.Children("rules").empty()) {
    own.RejectUnread("a rule file without `extends`");
    throw InputError("{} is empty; start it with a line such as extends = \"chess\"",
                     Quoted(path.string()));
  }
  Settings settings;
  if (const std::optional<Setting> base = own.Take("extends")) settings = ReadGame(*base, chain);
  settings.Set("name", {.text = path == "-" ? "custom" : UnpackedName(path).stem().string()});
  settings.Merge(std::move(own));
  return settings;
}

}  // namespace

class VariantLoader {
 public:
  static std::shared_ptr<const Variant> Compile(Settings settings,
                                                const std::vector<std::string>& overrides,
                                                bool may_read_files) {
    for (const std::string& assignment : overrides) {
      Settings override = ParseAssignment(assignment);
      may_read_files = may_read_files || override.Has("setup.file");
      settings.Merge(std::move(override));
    }
    if (settings.Has("extends")) settings.Fail("extends", "belongs in a rule file; use --game");
    const std::vector<std::string_view> setups = SetupNames();
    const std::string_view setup = setups[settings.Choice("setup.name", 0, setups)];
    const auto combat = settings.ChoiceOf("combat.name", CombatRule::kCertain, kCombatNames);
    const std::string_view combat_name = kCombatNames[static_cast<int>(combat)];
    const Family& family = FamilyOf(setup);
    if (std::ranges::count(family.combats, combat) == 0) {
      settings.Fail("combat.name", fmt::format("cannot be '{}' in {}", combat_name, setup));
    }

    const std::string_view alias =
        std::ranges::find(family.setups, setup, &Family::Setup::name)->alias;
    const std::string name = settings.Text("name", combat == CombatRule::kCertain
                                                       ? std::string(alias.empty() ? setup : alias)
                                                       : fmt::format("{}+{}", setup, combat_name));
    std::vector<std::string> warnings;
    std::unique_ptr<Variant> variant =
        family.compile({setup, combat, settings, may_read_files, warnings});
    settings.RejectUnread(fmt::format("{}+{}", setup, combat_name));
    variant->rules_ = {AsUtf8(name), std::string(setup), std::string(combat_name),
                       settings.ResolvedToml()};
    // Filling in the defaults can take rules past a limit, and their records could not be read.
    if (may_read_files) ParseToml(variant->rules_.toml, "the rules with their defaults");
    variant->warnings_ = std::move(warnings);
    return variant;
  }
};

std::shared_ptr<const Variant> LoadVariant(std::string_view game,
                                           const std::vector<std::string>& overrides) {
  return VariantLoader::Compile(ReadGame({.text = std::string(game), .origin = "--game"}, {}),
                                overrides, true);
}

std::shared_ptr<const Variant> LoadStoredVariant(std::string_view toml, std::string_view source,
                                                 const std::vector<std::string>& overrides) {
  return VariantLoader::Compile(ParseToml(toml, fmt::format("the rules in {}", source)), overrides,
                                false);
}

bool IsBuiltInGame(std::string_view game) {
  try {
    BuiltInSettings(game, "");
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace alea
