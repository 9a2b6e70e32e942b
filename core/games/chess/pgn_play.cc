#include "alea/core/games/chess/pgn_play.h"

#include <algorithm>
#include <array>

#include "alea/core/games/chess/chess_family.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::chess {
namespace {

constexpr size_t kMaxCachedVariants = 64;

// A tag cannot hold a line break, so the rules are escaped as in a URL.
constexpr std::string_view kLineBreak = "%0A";
constexpr std::string_view kPercent = "%25";

std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at; (at = text.find(from)) != text.npos; text.remove_prefix(at + from.size())) {
    replaced.append(text.substr(0, at)).append(to);
  }
  return replaced.append(text);
}

// The built-in game that a Variant tag means.
std::string GameNamed(std::string_view variant) {
  constexpr std::array<std::string_view, 6> kChess = {"",       "standard",  "chess",
                                                      "normal", "classical", "fromposition"};
  constexpr std::array<std::string_view, 7> kChess960 = {
      "chess960", "960", "frc", "dfrc", "fischerandom", "fischerrandom", "fischerrandomchess"};
  std::string bare = Lower(variant);
  std::erase_if(bare, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  if (std::ranges::count(kChess, bare) > 0) return "chess";
  if (std::ranges::count(kChess960, bare) > 0) return "chess960";
  if (IsBuiltInGame(variant)) return std::string(variant);
  throw InputError("the variant {} is not one of Alea's; --game reads it under rules you choose",
                   Quoted(variant));
}

bool IsPlainBuiltIn(const RuleSet& rules) {
  try {
    return IsBuiltInGame(rules.name) && LoadVariant(rules.name)->rules().toml == rules.toml;
  } catch (const InputError&) {
    return false;  // `book` and `table` do not load without keys.
  }
}

std::shared_ptr<const Variant> OnBoard(std::shared_ptr<const Variant> variant) {
  if (IsBoardGame(*variant)) return variant;
  throw InputError("PGN holds board games only, not {}", variant->rules().setup);
}

Step StepOf(const Position& position, const std::string& text) {
  const std::optional<size_t> action = position.FindAction(text);
  if (!action) return ParseStep(position, text);
  OutcomeList outcomes;
  position.Outcomes(*action, outcomes);
  return {*action, outcomes.back().outcome};
}

}  // namespace

PgnTag RulesTag(const RuleSet& rules) {
  if (IsPlainBuiltIn(rules)) return {std::string(kGameTag), rules.name};
  return {std::string(kRulesTag), Replaced(Replaced(rules.toml, "%", kPercent), "\n", kLineBreak)};
}

std::shared_ptr<const Variant> PgnPlayer::VariantOf(const PgnGame& game) {
  if (forced_) return OnBoard(forced_);
  const std::string_view rules = game.Tag(kRulesTag);
  const std::string_view name = game.Tag(kGameTag);
  const std::string key = !rules.empty()
                              ? Replaced(Replaced(rules, kLineBreak, "\n"), kPercent, "%")
                              : GameNamed(name.empty() ? game.Tag("Variant") : name);
  if (variants_.size() > kMaxCachedVariants) variants_.clear();
  std::shared_ptr<const Variant>& variant = variants_[key];
  if (!variant)
    variant = OnBoard(rules.empty() ? LoadVariant(key) : LoadStoredVariant(key, kRulesTag));
  return variant;
}

PlayedPgn PgnPlayer::Play(const PgnGame& game, const std::filesystem::path& path,
                          const std::function<void(const Position&, Step)>& visit) {
  size_t line = game.line;
  try {
    if (!game.problem.empty()) throw InputError("{}", game.problem);
    PlayedPgn played{.variant = VariantOf(game)};
    const std::string_view fen = game.Tag("FEN");
    played.end = played.variant->Parse(
        fmt::format("{} {}", fen.empty() ? kUsualStart : fen, game.Tag(kStateTag)));
    played.start = played.end->Text();
    for (const PgnMove& move : game.moves) {
      line = move.line;
      if (played.end->Judge().IsOver() && played.end->PlayOn()) played.played_on = true;
      const Step step = StepOf(*played.end, move.text);
      if (visit) visit(*played.end, step);
      played.end->Apply(step.action, step.outcome);
    }
    return played;
  } catch (const InputError& error) {
    throw InputError("{}:{}: game {}: {}", path.string(), line, game.number, error.what());
  }
}

}  // namespace alea::chess
