#include "alea/core/games/chess/pgn_play.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/fen.h"
#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/pgn_words.h"
#include "alea/core/games/chess/views.h"
#include "alea/core/rules/family.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::chess {
namespace {

constexpr size_t kMaxCachedVariants = 64;

// A tag cannot hold a line break, and cutechess knows no escape for a quote, so the rules are
// escaped as in a URL. The percent sign is first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kRuleEscapes = {
    {{"%", "%25"}, {"\n", "%0A"}, {"\"", "%22"}, {"\\", "%5C"}}};

std::string EscapedRules(std::string toml) {
  for (const auto& [raw, escaped] : kRuleEscapes) toml = Replaced(toml, raw, escaped);
  return toml;
}

std::string UnescapedRules(std::string tag) {
  for (const auto& [raw, escaped] : kRuleEscapes | std::views::reverse)
    tag = Replaced(tag, escaped, raw);
  return tag;
}

// The built-in game that a Variant tag means.
std::string GameNamed(std::string_view variant) {
  constexpr std::array<std::string_view, 13> kChess = {
      "",          "?",     "standard", "chess",  "normal",    "classical", "fromposition",
      "oddschess", "rapid", "blitz",    "bullet", "lightning", "untimed"};
  constexpr std::array<std::string_view, 10> kChess960 = {"chess960",
                                                          "960",
                                                          "frc",
                                                          "dfrc",
                                                          "fischerandom",
                                                          "fischerrandom",
                                                          "fischerrandomchess",
                                                          "wild/fr",
                                                          "freestyle",
                                                          "freestylechess"};
  std::string bare = Lower(variant);
  std::erase_if(bare, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  if (std::ranges::count(kChess, bare) > 0) return "chess";
  if (std::ranges::count(kChess960, bare) > 0) return "chess960";
  if (const Family::Preset* preset = PresetNamed(variant)) return std::string(preset->name);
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
  if (variant->As<BoardView>() != nullptr) return variant;
  throw InputError("PGN holds board games only, not {}", variant->rules().setup);
}

// Board editors write KQkq whatever the position, which X-FEN would read as leave to castle with
// any rook. Unless the game says that it is Chess960, that is believed only of a full first rank.
std::unique_ptr<Position> StartOfPgn(const Variant& variant, const PgnGame& game) {
  const std::string_view fen = Trim(game.Tag("FEN"));
  const bool is_usual = fen.empty() || fen == "?";
  std::unique_ptr<Position> start = variant.Parse(
      fmt::format("{} {}", is_usual ? variant.As<BoardView>()->UsualStart() : std::string(fen),
                  game.Tag(kStateTag)));
  const std::vector<std::string_view> fields = Words(fen);
  if (fields.size() < 3 || fields[2].find_first_not_of("KQkq") != std::string_view::npos ||
      variant.As<Views>() == nullptr || variant.rules().setup != "standard" ||
      !game.Tag(kGameTag).empty() || !game.Tag(kRulesTag).empty() ||
      game.Tag("Variant").find("960") != std::string_view::npos) {
    return start;
  }
  State state = static_cast<const GamePosition<ChessGame>&>(*start).state();
  for (const Player owner : {Player::kWhite, Player::kBlack}) {
    const Bitboard rank = RankBits(owner, 0);
    if ((state.Of(owner) & rank) == rank) return start;
  }
  state.castling &= UsualCastlingRooks(state);
  return variant.Parse(FormatFen(state));
}

Step StepOf(const Position& position, const std::string& text) {
  if (text == kNullMove) {
    if (position.FindAction("pass")) return ParseStep(position, "pass");
    throw InputError("it goes on after a null move, which the rules do not allow in {}",
                     position.Text());
  }
  const std::optional<size_t> action = position.FindAction(text);
  if (!action) return ParseStep(position, text);
  OutcomeList outcomes;
  position.Outcomes(*action, outcomes);
  return {*action, outcomes.back().outcome};
}

}  // namespace

PgnTag RulesTag(const RuleSet& rules) {
  if (IsPlainBuiltIn(rules)) return {std::string(kGameTag), rules.name};
  return {std::string(kRulesTag), EscapedRules(rules.toml)};
}

std::shared_ptr<const Variant> PgnPlayer::VariantOf(const PgnGame& game) {
  if (forced_) return OnBoard(forced_);
  const std::string_view rules = game.Tag(kRulesTag);
  const std::string_view name = game.Tag(kGameTag);
  const std::string key = !rules.empty() ? UnescapedRules(std::string(rules))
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
    played.end = StartOfPgn(*played.variant, game);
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
