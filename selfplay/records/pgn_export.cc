#include "alea/selfplay/records/pgn_export.h"

#include <algorithm>
#include <vector>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_family.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/games/chess/san.h"
#include "alea/core/util/error.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/pgn_tags.h"

namespace alea {
namespace {

using chess::PgnTag;
using BoardPosition = GamePosition<chess::ChessGame>;

constexpr size_t kLineWidth = 79;

class MoveText {
 public:
  // A step that moves no piece is a null move, so that other programs keep the right position.
  void Add(const BoardPosition& position, Step step) {
    const chess::State& before = position.state();
    const chess::Action action = position.actions()[step.action];
    chess::State after = before;
    position.game().Apply(after, action, step.outcome);
    const bool is_move = action.HasSquares() && action.kind() != chess::ActionKind::kSwap;
    const bool moved =
        is_move && (!step.outcome.IsAttack() || after.squares[action.from()].empty());
    const std::string san = is_move ? chess::FormatSan(before, position.actions(), action) : "";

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
  static const char* CheckSign(const chess::Rules& rules, const chess::State& state) {
    return state.checkers == 0 ? "" : chess::IsMated(rules, state) ? "#" : "+";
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
  const chess::State& state = start.state();
  const bool usual_castling = (state.castling & ~chess::UsualCastlingRooks(state)) == 0;
  const RuleSet& rules = variant.rules();
  if (!orthodox) {
    tags.push_back({"Variant", fmt::format("{}+{}", rules.setup, rules.combat)});
  } else if (!usual_castling || rules.setup.ends_with("chess960")) {
    // The one name that both cutechess and python-chess know.
    tags.push_back({"Variant", "fischerandom"});
  }
  if (text != chess::kUsualStart || rules.setup != "standard") {
    tags.insert(tags.end(), {{"SetUp", "1"}, {"FEN", text.substr(0, extras)}});
  }
  if (extras < text.size())
    tags.push_back({std::string(chess::kStateTag), text.substr(extras + 1)});
}

std::vector<PgnTag> RosterTags(const v1::Game& game) {
  std::vector<PgnTag> tags = {{"Event", game.tags().empty() ? "Alea" : "?"},
                              {"Site", "?"},
                              {"Date", "????.??.??"},
                              {"Round", std::to_string(game.index() + 1)},
                              {"White", game.white().agent()},
                              {"Black", game.black().agent()},
                              {"Result", std::string(pgn::kResults[game.result()])}};
  for (const v1::Tag& stored : game.tags()) {
    if (pgn::IsDerivedTag(stored.name())) continue;
    const auto same = std::ranges::find(tags, stored.name(), &PgnTag::name);
    (same != tags.end() ? *same : tags.emplace_back()) =
        PgnTag{std::string(stored.name()), std::string(stored.value())};
  }
  return tags;
}

}  // namespace

std::string PgnExporter::Export(const Variant& variant, const v1::Game& game) {
  if (!chess::IsBoardGame(variant)) {
    throw InputError("game {}: PGN holds board games only; use --format jsonl", game.index());
  }
  MoveText moves;
  Replay(variant, game, [&](const Position& position, int /*ply*/, Step step) {
    moves.Add(static_cast<const BoardPosition&>(position), step);
  });
  moves.Write(pgn::kResults[game.result()]);
  if (rules_toml_ != variant.rules().toml) {
    rules_tag_ = chess::RulesTag(variant.rules());
    rules_toml_ = variant.rules().toml;
  }

  std::vector<PgnTag> tags = RosterTags(game);
  const std::unique_ptr<Position> start = variant.Parse(game.start());
  const auto& board_start = static_cast<const BoardPosition&>(*start);
  AddStartTags(variant, board_start,
               board_start.game().rules().IsOrthodox() && !moves.has_special_step(), tags);
  tags.push_back(rules_tag_);
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) tags.push_back({std::string(name), value});
  };
  add(pgn::kSeedTag, std::to_string(game.seed()));
  add(pgn::kIndexTag, std::to_string(game.index()));
  add(pgn::kWhiteModelTag, game.white().model_id());
  add(pgn::kBlackModelTag, game.black().model_id());
  add(pgn::kReasonTag, game.reason());
  std::string header;
  for (const PgnTag& tag : tags) header += chess::FormatTag(tag);
  return fmt::format("{}\n{}\n\n", header, moves.text());
}

}  // namespace alea
