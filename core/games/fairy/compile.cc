#include "alea/core/games/fairy/compile.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "alea/core/games/chess/fen.h"
#include "alea/core/games/chess/judge.h"
#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/games/fairy/fairy_variant.h"
#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/judge.h"
#include "alea/core/games/fairy/read_spec.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

constexpr const char* kStartKey = "board.start";
constexpr const char* kUciKey = "board.uci_variant";
// Those that only the general board reads.
constexpr std::array<const char*, 6> kTables = {"pieces", "pawns", "castling",
                                                "goal",   "moves", "turn"};

Setup SetupOf(const VariantRequest& request) {
  return static_cast<Setup>(std::ranges::find(chess::kSetupNames, request.setup) -
                            chess::kSetupNames.begin());
}

bool HasRandomArmies(Setup setup) {
  return setup == Setup::kShecs || setup == Setup::kShecsNearest;
}

// The orthodox board takes only a start that chess could have, and castles only as chess does
// there.
bool IsOrthodoxStart(const std::string& text) try {
  const chess::Rules rules;
  const chess::State start = chess::ParseFen(rules, text);
  return (start.castling & ~chess::UsualCastlingRooks(start)) == 0 &&
         !chess::Judge(rules, start).IsOver();
} catch (const InputError&) {
  return false;
}

bool CanBeWon(const Rules& rules) {
  const Goals& goals = rules.goals;
  const bool has_royal = rules.has_royal[0] || rules.has_royal[1];
  return goals.extinction.IsOn() || goals.reach.IsOn() ||
         (has_royal && (goals.mate != Worth::kDraw || goals.checks > 0)) ||
         std::max({goals.stalemate, goals.repetition, goals.clock}) > Worth::kDraw;
}

// The key that is most likely to blame for a start that ends the game.
std::string BlameFor(const Verdict& verdict, const Settings& settings) {
  const std::string_view reason = verdict.reason;
  const std::string table = reason == "reached"      ? "goal.reach"
                            : reason == "extinction" ? "goal.extinction"
                                                     : "";
  for (const char* key : {"squares", "white.squares", "black.squares", "pieces"}) {
    std::string full = fmt::format("{}.{}", table, key);
    const std::optional<Setting> given = Settings(settings).Take(full);
    if (given && !given->origin.starts_with("the built-in")) return full;
  }
  return kStartKey;
}

State ReadStart(const Rules& rules, const std::string& text, const Settings& settings) {
  State start;
  try {
    start = ParseFen(rules, text);
  } catch (const InputError& error) {
    settings.Fail(kStartKey, fmt::format("is a {}", error.what()));
  }
  if (const Verdict verdict = Judge(rules, start); verdict.IsOver()) {
    settings.Fail(BlameFor(verdict, settings),
                  fmt::format("makes the game end at its start ({}); change the start or the goal",
                              verdict.reason));
  }
  if (rules.goals.checks > 0 && (!rules.may_check || !(rules.has_royal[0] || rules.has_royal[1]))) {
    settings.Fail("goal.checks",
                  "can never be met; it needs a royal piece on the board, and moves.may_check");
  }
  if (!CanBeWon(rules)) {
    settings.Fail(
        kStartKey,
        "leaves no way to win; put a royal piece on the board, or set a key under [goal]");
  }
  return start;
}

}  // namespace

bool LeaveToOrthodoxBoard(const VariantRequest& request) {
  Settings& settings = request.settings;
  const auto is_set = [&](const char* table) { return !settings.Children(table).empty(); };
  // A start would otherwise be blamed for the pieces that it lacks.
  for (const auto& [typed, meant] :
       {std::pair("piece", "pieces"), {"pawn", "pawns"}, {"goals", "goal"}}) {
    if (!is_set(typed)) continue;
    std::string key = typed;
    while (!settings.Has(key)) key += '.' + settings.Children(key).front();
    settings.Fail(key, fmt::format("belongs under [{}]", meant));
  }
  // Any other mistyped table is then answered with the right one.
  for (const char* key : {kStartKey, "pieces.pawn.moves", "pawns.promotions", "castling.king",
                          "goal.mate", "moves.pass", "turn.dice"}) {
    settings.Has(key);
  }
  if (HasRandomArmies(SetupOf(request)) && settings.Has("setup.bag")) return false;
  if (!is_set("board") && std::ranges::none_of(kTables, is_set)) return true;

  const std::string usual(chess::kUsualStart);
  const bool first_rank_pawns = HasRandomArmies(SetupOf(request));
  Settings trial = settings;
  Settings none;
  const std::string start = trial.Text(kStartKey, usual);
  if (ReadSpec(start, first_rank_pawns, trial) != ReadSpec(usual, first_rank_pawns, none) ||
      (start != usual && (SetupOf(request) != Setup::kStandard || !IsOrthodoxStart(start)))) {
    return false;
  }
  for (const char* table : kTables) {
    trial.RejectUnread("a rule file", fmt::format("{}.", table));
    settings.Drop(fmt::format("{}.", table));
  }
  settings.Take(kUciKey);
  if (start == usual) settings.Take(kStartKey);
  return true;
}

std::unique_ptr<Variant> Compile(const VariantRequest& request) {
  Settings& settings = request.settings;
  const Setup setup = SetupOf(request);
  const std::string text = settings.Text(kStartKey, chess::kUsualStart);
  const std::string uci_name = settings.Has(kUciKey) ? settings.Text(kUciKey, "") : "";
  Rules rules(ReadSpec(text, HasRandomArmies(setup), settings), setup, request.combat,
              Split(Trim(text), ' ').front(), settings);
  // A mistyped key would be a better explanation than the start that it spoils.
  for (const char* table : kTables) settings.RejectUnread("a rule file", fmt::format("{}.", table));
  const State start = ReadStart(rules, text, settings);
  for (const int owner : {0, 1}) {
    if (start.castling[owner] != 0 && setup == Setup::kStandard)
      rules.king_homes[owner] = start.castling_king[owner];
  }
  StartSampler starts = ReadSetup(rules, start, request);
  const std::string usual = FormatFen(rules, start);
  return MakeVariant(std::move(rules), std::move(starts), usual, uci_name);
}

}  // namespace alea::fairy
