#include "alea/service/server/game_catalog.h"

#include <algorithm>
#include <vector>

#include <crc32c/crc32c.h>

#include "alea/core/rules/family.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/text.h"
#include "alea/service/rpc/limits.h"

namespace alea {
namespace {

// Enough for the games of all models, and for as many again that clients bring.
constexpr size_t kMostCompiled = 160;

void CheckSizes(const v1::GameSpec& spec) {
  CheckLength("game.name", spec.name(), kMaxPhraseBytes);
  CheckLength("game.toml", spec.toml(), kMaxTextBytes);
  CheckCount("game.overrides", spec.overrides_size(), kMaxOverrides);
  for (const std::string& text : spec.overrides())
    CheckLength("an override", text, kMaxPhraseBytes);
  if (!spec.name().empty() && !spec.toml().empty()) {
    throw InputError("give game.name or game.toml, not both");
  }
}

void RefuseFileKey(Settings& settings, std::string_view key) {
  if (settings.Has(key)) throw InputError("a request cannot set {}, which may name a file", key);
}

std::shared_ptr<const Variant> Compile(const v1::GameSpec& spec, bool is_own) {
  const std::vector<std::string> overrides(spec.overrides().begin(), spec.overrides().end());
  for (const std::string& assignment : overrides) {
    Settings settings = ParseAssignment(assignment, "game.overrides");
    RefuseFileKey(settings, "extends");
    RefuseFileKey(settings, "setup.file");
  }
  if (spec.toml().empty()) return LoadVariant(spec.name(), overrides);
  if (!is_own) {
    Settings settings = ParseToml(spec.toml(), "game.toml");
    RefuseFileKey(settings, "extends");
    if (settings.Text("setup.file", kNoBook) != kNoBook) RefuseFileKey(settings, "setup.file");
  }
  return LoadStoredVariant(spec.toml(), "the request", overrides);
}

}  // namespace

std::vector<GameCatalog::OwnGame> GameCatalog::OwnGames() const {
  std::vector<OwnGame> games;
  const auto add = [&](const std::shared_ptr<const Variant>& variant, const std::string& model_id) {
    const RuleSet& rules = variant->rules();
    const auto is_same = [&](const OwnGame& game) {
      return game.variant->rules().toml == rules.toml;
    };
    if (std::ranges::any_of(games, is_same)) return;
    const bool is_taken = IsBuiltInGame(rules.name)
                              ? !IsNamedInFull(rules)
                              : std::ranges::count(games, rules.name, &OwnGame::name) > 0;
    games.push_back(
        {is_taken ? fmt::format("{}@{:08x}", rules.name, crc32c::Crc32c(rules.toml)) : rules.name,
         variant, model_id});
  };
  for (const std::shared_ptr<const Variant>& variant : offered_) add(variant, "");
  const ModelRegistry::Entry first = models_.Newest();
  for (const ModelRegistry::Entry& model : models_.All()) {
    if (model->info().built_in && model != first) continue;
    try {
      add(Of(model->info()), model->info().id);
    } catch (const InputError&) {
      // A model of a game that this program lacks must not hide the others.
      if (model == first) throw;
    }
  }
  return games;
}

bool GameCatalog::IsNamedInFull(const RuleSet& rules) const try {
  v1::GameSpec spec;
  spec.set_name(rules.name);
  return Compiled(spec, /*is_own=*/false)->rules().toml == rules.toml;
} catch (const InputError&) {
  // Such a name needs a book, or odds.
  return false;
}

std::shared_ptr<const Variant> GameCatalog::Find(const v1::GameSpec& spec) const {
  CheckSizes(spec);
  v1::GameSpec resolved = spec;
  resolved.DiscardUnknownFields();
  if (!spec.name().empty()) {
    // Only a built-in game is ever kept under its name.
    if (auto known = Known(resolved.SerializeAsString())) return known;
    if (IsBuiltInGame(spec.name())) return Compiled(resolved, /*is_own=*/false);
  }
  const auto is_meant = [&](const std::string& name, const RuleSet& rules) {
    return spec.toml().empty() ? spec.name().empty() || spec.name() == name
                               : spec.toml() == rules.toml;
  };
  for (const OwnGame& game : OwnGames()) {
    if (!is_meant(game.name, game.variant->rules())) continue;
    if (spec.overrides().empty()) return game.variant;
    resolved.clear_name();
    resolved.set_toml(game.variant->rules().toml);
    return Compiled(resolved, /*is_own=*/true);
  }
  if (!spec.name().empty()) {
    throw InputError("there is no game {}; ListGames gives the names, and a file cannot be one",
                     Quoted(spec.name()));
  }
  if (spec.toml().empty()) resolved.set_name(kDefaultGame);
  return Compiled(resolved, /*is_own=*/false);
}

std::shared_ptr<const Variant> GameCatalog::Of(const ModelInfo& model) const {
  v1::GameSpec spec;
  spec.set_toml(model.rules.toml);
  return Compiled(spec, /*is_own=*/true);
}

std::shared_ptr<const Variant> GameCatalog::Known(const std::string& key) const {
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find_if(compiled_, [&](auto& game) { return game.first == key; });
  if (known == compiled_.end()) return nullptr;
  compiled_.splice(compiled_.begin(), compiled_, known);
  return known->second;
}

std::shared_ptr<const Variant> GameCatalog::Compiled(const v1::GameSpec& resolved,
                                                     bool is_own) const {
  std::string key = resolved.SerializeAsString();
  if (auto known = Known(key)) return known;
  std::shared_ptr<const Variant> variant = Compile(resolved, is_own);
  const std::lock_guard lock(mutex_);
  compiled_.emplace_front(std::move(key), variant);
  if (compiled_.size() > kMostCompiled) compiled_.pop_back();
  return variant;
}

v1::ListGamesResponse GameCatalog::List() const {
  v1::ListGamesResponse response;
  const auto add = [&](std::string_view name, std::string_view setup, std::string_view combat,
                       std::string_view summary) {
    v1::GameInfo& game = *response.add_games();
    game.set_name(name);
    game.set_setup(setup);
    game.set_combat(combat);
    game.set_summary(summary);
    game.set_built_in(IsBuiltInGame(name));
  };
  for (const Family& family : Families()) {
    const auto add_each = [&](std::string_view name, std::string_view setup,
                              std::string_view summary) {
      for (const CombatRule rule : family.combats) {
        // A name is not enough for these: they need a file, or their odds.
        if (setup == "book" || rule == CombatRule::kTable) continue;
        const std::string_view combat = kCombatNames[static_cast<size_t>(rule)];
        add(fmt::format("{}+{}", name, combat), setup, combat, summary);
      }
    };
    for (const auto& [setup, summary, alias] : family.setups) add_each(setup, setup, summary);
    for (const Family::Preset& preset : family.presets) {
      add_each(preset.name, family.setups.front().name, preset.summary);
    }
  }
  const std::vector<OwnGame> own = OwnGames();
  for (const auto& [name, variant, model_id] : own) {
    if (IsBuiltInGame(name)) continue;
    add(name, variant->rules().setup, variant->rules().combat,
        model_id.empty() ? "a rule file's game" : "the game of model " + model_id);
  }
  response.set_default_game(own.empty() ? kDefaultGame : std::string_view(own.front().name));
  return response;
}

std::unique_ptr<Position> PositionAfter(
    const Variant& variant, const std::string& position,
    const google::protobuf::RepeatedPtrField<std::string>& history,
    const std::function<void(size_t ply, const Position&, Step)>& visit) {
  CheckLength("position", position, kMaxTextBytes);
  CheckCount("history", history.size(), kMaxHistorySteps);
  std::unique_ptr<Position> now =
      position.empty() ? StartOf(variant, 1, 0) : variant.Parse(position);
  for (int i = 0; i < history.size(); ++i) {
    try {
      CheckLength("the step", history[i], kMaxPhraseBytes);
      const Step step = ParseStep(*now, history[i]);
      if (visit) visit(i, *now, step);
      now->Apply(step.action, step.outcome);
    } catch (const InputError& error) {
      throw InputError("history[{}]: {}", i, error.what());
    }
  }
  return now;
}

}  // namespace alea
