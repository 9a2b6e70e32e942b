#include "alea/selfplay/records/pgn.h"

#include <algorithm>
#include <array>
#include <vector>

#include "alea/core/board/board_game.h"
#include "alea/core/board/san.h"
#include "alea/core/game/game_position.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

using board::PgnTag;
using BoardPosition = GamePosition<board::BoardGame>;

constexpr size_t kLineWidth = 79;
// By `Result`.
constexpr std::array<std::string_view, 4> kResults = {"*", "1-0", "0-1", "1/2-1/2"};
constexpr std::string_view kSeedTag = "AleaSeed";
constexpr std::string_view kIndexTag = "AleaIndex";
constexpr std::string_view kReasonTag = "AleaReason";
constexpr std::string_view kWhiteModelTag = "AleaWhiteModel";
constexpr std::string_view kBlackModelTag = "AleaBlackModel";

// These come from the record's own fields, so an imported game does not store them as tags.
bool IsDerivedTag(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames = {"white",   "black", "result",
                                                      "variant", "fen",   "setup"};
  return Lower(name).starts_with("alea") || std::ranges::count(kNames, Lower(name)) > 0;
}

std::string TagLine(const PgnTag& tag) {
  std::string line = "[";
  for (const unsigned char c : tag.name) line += std::isalnum(c) != 0 ? static_cast<char>(c) : '_';
  line += " \"";
  for (const char c : tag.value) {
    if (c == '"' || c == '\\') line += '\\';
    line += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return line + "\"]\n";
}

class MoveText {
 public:
  // A step that moves no piece is a null move, so that other programs keep the right position.
  void Add(const BoardPosition& position, Step step) {
    const board::State& before = position.state();
    const board::Action action = position.actions()[step.action];
    board::State after = before;
    position.game().Apply(after, action, step.outcome);
    const bool is_move = action.HasSquares() && action.kind() != board::ActionKind::kSwap;
    const bool moved =
        is_move && (!step.outcome.IsAttack() || after.squares[action.from()].empty());
    const std::string san = is_move ? board::FormatSan(before, position.actions(), action) : "";

    const bool white = before.mover == Player::kWhite;
    if (white || needs_number_) Write(fmt::format("{}{}", before.move_number, white ? "." : "..."));
    Write(moved ? san + CheckSign(position.game().rules(), after) : "--");
    OutcomeList outcomes;
    position.Outcomes(step.action, outcomes);
    needs_number_ = !moved || outcomes.size() > 1;
    has_special_step_ = has_special_step_ || needs_number_;
    if (!needs_number_) return;
    const std::string remark =
        moved || !is_move ? "" : san + (step.outcome.damage == 0 ? " misses " : " wounds ");
    Write(fmt::format("{{{}[%step {}]}}", remark, FormatStep(position, step)));
  }

  void Write(std::string_view token) {
    const size_t column = text_.size() - (text_.rfind('\n') + 1);
    if (column > 0) text_ += column + 1 + token.size() > kLineWidth ? '\n' : ' ';
    text_ += token;
  }

  const std::string& text() const { return text_; }
  bool has_special_step() const { return has_special_step_; }

 private:
  static const char* CheckSign(const board::Rules& rules, const board::State& state) {
    return state.checkers == 0 ? "" : board::IsMated(rules, state) ? "#" : "+";
  }

  std::string text_;
  bool needs_number_ = true;
  bool has_special_step_ = false;
};

// Other programs must refuse a game that they would misread, so only an orthodox one gets a name
// that they know.
void AddStartTags(const Variant& variant, const BoardPosition& start, bool orthodox,
                  std::vector<PgnTag>& tags) {
  const std::string text = start.Text();
  const size_t extras = std::min({text.find(" damage="), text.find(" phase="), text.size()});
  const board::State& state = start.state();
  const bool usual_castling =
      std::ranges::all_of(std::array{Player::kWhite, Player::kBlack}, [&](Player owner) {
        const board::Bitboard rooks = state.castling & state.Of(owner);
        return rooks == 0 || (board::FileOf(state.King(owner)) == 4 &&
                              (rooks & ~(board::kFileA | board::kFileH)) == 0);
      });
  const RuleSet& rules = variant.rules();
  if (!orthodox) {
    tags.push_back({"Variant", fmt::format("{}+{}", rules.setup, rules.combat)});
  } else if (!usual_castling || rules.setup.ends_with("chess960")) {
    tags.push_back({"Variant", "Chess960"});
  }
  if (text != board::kUsualStart || rules.setup != "standard") {
    tags.insert(tags.end(), {{"SetUp", "1"}, {"FEN", text.substr(0, extras)}});
  }
  if (extras < text.size())
    tags.push_back({std::string(board::kStateTag), text.substr(extras + 1)});
}

std::vector<PgnTag> RosterTags(const v1::Game& game) {
  std::vector<PgnTag> tags = {{"Event", game.tags().empty() ? "Alea" : "?"},
                              {"Site", "?"},
                              {"Date", "????.??.??"},
                              {"Round", std::to_string(game.index() + 1)},
                              {"White", game.white().agent()},
                              {"Black", game.black().agent()},
                              {"Result", std::string(kResults[game.result()])}};
  for (const v1::Tag& stored : game.tags()) {
    if (IsDerivedTag(stored.name())) continue;
    const auto same = std::ranges::find(tags, stored.name(), &PgnTag::name);
    (same != tags.end() ? *same : tags.emplace_back()) =
        PgnTag{std::string(stored.name()), std::string(stored.value())};
  }
  return tags;
}

Result ResultNamed(std::string_view text) {
  return static_cast<Result>((std::ranges::find(kResults, text) - kResults.begin()) %
                             kResults.size());
}

Result RecordedResult(const board::PgnGame& game, const std::string& where) {
  const Result in_tag = ResultNamed(game.Tag("Result"));
  const Result after_moves = ResultNamed(game.result);
  if (in_tag == Result::kUnfinished) return after_moves;
  if (after_moves != Result::kUnfinished && after_moves != in_tag) {
    throw InputError("{}: its Result tag says {}, but its moves end in {}", where,
                     game.Tag("Result"), game.result);
  }
  return in_tag;
}

}  // namespace

std::string PgnExporter::Export(const Variant& variant, const v1::Game& game) {
  const std::unique_ptr<Position> start = variant.Parse(game.start());
  const auto* board_start = dynamic_cast<const BoardPosition*>(start.get());
  if (board_start == nullptr) {
    throw InputError("game {}: PGN holds board games only; use --format jsonl", game.index());
  }
  MoveText moves;
  Replay(variant, game, [&](const Position& position, int /*ply*/, Step step) {
    moves.Add(static_cast<const BoardPosition&>(position), step);
  });
  moves.Write(kResults[game.result()]);
  if (rules_toml_ != variant.rules().toml) {
    rules_tag_ = board::RulesTag(variant.rules());
    rules_toml_ = variant.rules().toml;
  }

  std::vector<PgnTag> tags = RosterTags(game);
  AddStartTags(variant, *board_start,
               board_start->game().rules().IsOrthodox() && !moves.has_special_step(), tags);
  tags.push_back(rules_tag_);
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) tags.push_back({std::string(name), value});
  };
  add(kSeedTag, std::to_string(game.seed()));
  add(kIndexTag, std::to_string(game.index()));
  add(kWhiteModelTag, game.white().model_id());
  add(kBlackModelTag, game.black().model_id());
  add(kReasonTag, game.reason());
  std::string pgn;
  for (const PgnTag& tag : tags) pgn += TagLine(tag);
  return fmt::format("{}\n{}\n\n", pgn, moves.text());
}

ImportedGame ImportPgn(board::PgnPlayer& player, const board::PgnGame& game,
                       const std::filesystem::path& path, uint64_t index) {
  v1::Game record;
  const board::PlayedPgn played = player.Play(
      game, path, [&](const Position& position, Step step) { AppendStep(position, step, record); });
  record.set_start(played.start);
  record.set_played_on(played.played_on);
  record.set_seed(ParseNumber<uint64_t>(game.Tag(kSeedTag)).value_or(0));
  record.set_index(ParseNumber<uint64_t>(game.Tag(kIndexTag)).value_or(index));
  record.mutable_white()->set_agent(game.Tag("White"));
  record.mutable_black()->set_agent(game.Tag("Black"));
  record.mutable_white()->set_model_id(game.Tag(kWhiteModelTag));
  record.mutable_black()->set_model_id(game.Tag(kBlackModelTag));
  for (const PgnTag& tag : game.tags) {
    if (IsDerivedTag(tag.name)) continue;
    v1::Tag& stored = *record.add_tags();
    stored.set_name(tag.name);
    stored.set_value(tag.value);
  }

  const Verdict verdict = played.end->Judge();
  const std::string where = fmt::format("{}:{}: game {}", path.string(), game.line, game.number);
  const Result recorded = RecordedResult(game, where);
  const bool agrees =
      verdict.IsOver() && (recorded == verdict.result || recorded == Result::kUnfinished);
  if (!agrees && verdict.IsOver() && verdict.result != Result::kDraw) {
    throw InputError("{}: its result is {}, but {} has won by {}", where,
                     kResults[static_cast<int>(recorded)], Name(verdict.result), verdict.reason);
  }
  FinishGame(agrees ? verdict : Verdict{recorded, kRecordedReason}, record);
  return {played.variant, std::move(record)};
}

}  // namespace alea
