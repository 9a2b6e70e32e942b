#include "alea/service/server/game_catalog.h"

#include <algorithm>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/rules/family.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/service/rpc/limits.h"

namespace alea {
namespace {

constexpr size_t kMostCompiled = 32;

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

bool GameCatalog::Resolve(v1::GameSpec& spec) const {
  if (!spec.name().empty() && IsBuiltInGame(spec.name())) return false;
  for (const ModelRegistry::Entry& model : models_.All()) {
    const RuleSet& rules = model->info().rules;
    if (spec.toml().empty() ? spec.name().empty() || spec.name() == rules.name
                            : spec.toml() == rules.toml) {
      spec.clear_name();
      spec.set_toml(rules.toml);
      return true;
    }
  }
  if (!spec.name().empty()) {
    throw InputError("there is no game {}; ListGames gives the names, and a file cannot be one",
                     Quoted(spec.name()));
  }
  if (spec.toml().empty()) spec.set_name(kDefaultGame);
  return false;
}

std::shared_ptr<const Variant> GameCatalog::Find(const v1::GameSpec& spec) const {
  CheckSizes(spec);
  v1::GameSpec resolved = spec;
  resolved.DiscardUnknownFields();
  const bool is_own = Resolve(resolved);
  return Compiled(resolved, is_own);
}

std::shared_ptr<const Variant> GameCatalog::Of(const ModelInfo& model) const {
  v1::GameSpec spec;
  spec.set_toml(model.rules.toml);
  return Compiled(spec, /*is_own=*/true);
}

std::shared_ptr<const Variant> GameCatalog::Compiled(const v1::GameSpec& resolved,
                                                     bool is_own) const {
  std::string key = resolved.SerializeAsString();
  {
    const std::lock_guard lock(mutex_);
    const auto known =
        std::ranges::find_if(compiled_, [&](auto& game) { return game.first == key; });
    if (known != compiled_.end()) {
      compiled_.splice(compiled_.begin(), compiled_, known);
      return known->second;
    }
  }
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
  for (const ModelRegistry::Entry& model : models_.All()) {
    const RuleSet& rules = model->info().rules;
    if (IsBuiltInGame(rules.name)) continue;
    add(rules.name, rules.setup, rules.combat, "the game of model " + model->info().id);
  }
  return response;
}

std::unique_ptr<Position> PositionAfter(
    const Variant& variant, const std::string& position,
    const google::protobuf::RepeatedPtrField<std::string>& history) {
  CheckLength("position", position, kMaxTextBytes);
  CheckCount("history", history.size(), kMaxHistorySteps);
  std::unique_ptr<Position> now =
      position.empty() ? StartOf(variant, 1, 0) : variant.Parse(position);
  for (int i = 0; i < history.size(); ++i) {
    try {
      CheckLength("the step", history[i], kMaxPhraseBytes);
      const Step step = ParseStep(*now, history[i]);
      now->Apply(step.action, step.outcome);
    } catch (const InputError& error) {
      throw InputError("history[{}]: {}", i, error.what());
    }
  }
  return now;
}

v1::State StateOf(const Position& position) {
  const Verdict verdict = position.Judge();
  v1::State state;
  state.set_position(position.Text());
  if (!verdict.IsOver()) {
    state.set_to_act(position.ToAct() == Player::kWhite ? v1::SIDE_WHITE : v1::SIDE_BLACK);
  }
  state.set_result(ToProto(verdict.result));
  state.set_reason(verdict.reason);
  state.set_drawing(position.Draw(false));
  return state;
}

}  // namespace alea
