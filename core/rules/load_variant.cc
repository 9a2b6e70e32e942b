#include "alea/core/rules/load_variant.h"

#include <algorithm>
#include <array>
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
// The origin of a `name` that is a preset's, to which its setup and its combat rule are added.
constexpr const char* kPresetOrigin = "a built-in variant";
constexpr std::string_view kIniMark = ".ini:";
constexpr std::string_view kTomlMark = ".toml+";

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
    if (const Family::Preset* preset = PresetNamed(half)) {
      if (settings.Has("name")) throw InputError("{}: {} names two variants", origin, Quoted(game));
      settings.MergeBeneath(ParseToml(preset->toml, fmt::format("the built-in {}", preset->name)));
      settings.Set("name", {.text = std::string(preset->name), .origin = kPresetOrigin});
      continue;
    }
    const bool is_setup = std::ranges::count(setups, half) > 0;
    if (!is_setup && std::ranges::count(kCombatNames, half) == 0) {
      std::vector<std::string_view> names = setups;
      names.insert(names.end(), kCombatNames.begin(), kCombatNames.end());
      for (const Family::Setup& setup : SetupsWithAlias()) names.push_back(setup.alias);
      for (const Family& family : Families()) {
        for (const Family::Preset& preset : family.presets) names.push_back(preset.name);
      }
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

// Lays `later` over `settings`. Its squares and promotions for both colours replace those for one.
void Overlay(Settings later, Settings& settings) {
  for (const char* table : {"pawns", "goal.reach"}) {
    for (const std::string& key : later.Children(table)) {
      for (const char* colour : {"white", "black"})
        settings.Take(fmt::format("{}.{}.{}", table, colour, key));
    }
  }
  settings.Merge(std::move(later));
}

// "FILE.ini:NAME", and perhaps "+COMBAT".
Settings ReadIni(const Setting& game, size_t mark) {
  const fs::path path =
      (game.folder / game.text.substr(0, mark + kIniMark.size() - 1)).lexically_normal();
  const std::string_view rest = std::string_view(game.text).substr(mark + kIniMark.size());
  const size_t plus = rest.find('+');
  if (std::error_code error; !fs::exists(path, error)) {
    throw InputError("{}: there is no file {}", game.origin, Quoted(path.string()));
  }
  const auto reader = std::ranges::find_if(
      Families(), [](const Family& family) { return family.read_ini != nullptr; });
  Settings settings = reader->read_ini(path, Trim(rest.substr(0, plus)));
  if (plus != rest.npos) settings.Merge(BuiltInSettings(rest.substr(plus + 1), game.origin));
  return settings;
}

// Reads a game's name or file, and all that it extends. `chain` holds the files that led here.
Settings ReadGame(const Setting& game, std::vector<fs::path> chain) {
  if (game.is_list)
    throw InputError("{}: extends takes one game, such as \"capablanca+riisfeldt\"", game.origin);
  const std::string lower = Lower(game.text);
  if (const size_t mark = lower.rfind(kIniMark); mark != lower.npos) return ReadIni(game, mark);
  if (lower.ends_with(".ini")) {
    throw InputError("{}: {} holds many variants; name one, as in FILE.ini:NAME", game.origin,
                     Quoted(game.text));
  }
  const fs::path path = game.text == "-" ? "-" : (game.folder / game.text).lexically_normal();
  std::error_code error;
  const bool is_file = path == "-" || fs::exists(path, error);
  if (IsBuiltInGame(game.text) ||
      (!is_file && game.text.find_first_of("./") == std::string::npos)) {
    return BuiltInSettings(game.text, game.origin);
  }
  if (const size_t mark = lower.rfind(kTomlMark); !is_file && mark != lower.npos) {
    Setting file = game;
    file.text.resize(mark + kTomlMark.size() - 1);
    Settings settings = ReadGame(file, chain);
    settings.Merge(BuiltInSettings(game.text.substr(mark + kTomlMark.size()), game.origin));
    return settings;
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
  const auto has_table = [&](const char* table) { return !own.Children(table).empty(); };
  if (!own.Has("extends") && !own.Has("name") &&
      std::ranges::none_of(std::array{"setup", "combat", "rules", "board", "pieces", "pawns",
                                      "castling", "goal", "moves", "turn"},
                           has_table)) {
    own.RejectUnread("a rule file without `extends`");
    throw InputError("{} is empty; start it with a line such as extends = \"chess\"",
                     Quoted(path.string()));
  }
  Settings settings;
  if (const std::optional<Setting> base = own.Take("extends")) settings = ReadGame(*base, chain);
  settings.Set("name", {.text = path == "-" ? "custom" : UnpackedName(path).stem().string()});
  Overlay(std::move(own), settings);
  return settings;
}

}  // namespace

class VariantLoader {
 public:
  static std::shared_ptr<const Variant> Compile(Settings settings,
                                                const std::vector<std::string>& overrides,
                                                bool may_read_files) {
    Settings given_keys;
    for (const std::string& assignment : overrides) {
      Settings override = ParseAssignment(assignment);
      may_read_files = may_read_files || override.Has("setup.file");
      given_keys.Merge(std::move(override));
    }
    Overlay(std::move(given_keys), settings);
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
    std::string usual =
        combat == CombatRule::kCertain && !alias.empty() ? std::string(alias) : std::string(setup);
    if (const std::optional<Setting> given = settings.Take("name")) {
      if (given->origin != kPresetOrigin) {
        settings.Set("name", *given);
      } else {
        usual = setup == setups.front() ? given->text : fmt::format("{}+{}", given->text, setup);
      }
    }
    if (combat != CombatRule::kCertain) usual += fmt::format("+{}", combat_name);
    const std::string name = settings.Text("name", usual);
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
