#include "alea/selfplay/records/pgn_export.h"

#include <algorithm>
#include <vector>

#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/util/error.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/pgn_tags.h"

namespace alea {
namespace {

constexpr size_t kLineWidth = 79;

class MoveText {
 public:
  // A step that moves no piece is a null move, so that other programs keep the right position.
  void Add(const Position& position, Step step, const BoardView::Move& move) {
    const bool white = position.ToAct() == Player::kWhite;
    if (white || needs_number_) Write(fmt::format("{}{}", move.number, white ? "." : "..."));
    Write(move.moved ? move.san : "--");
    OutcomeList outcomes;
    position.Outcomes(step.action, outcomes);
    needs_number_ = !move.moved || outcomes.size() > 1;
    has_special_step_ = has_special_step_ || needs_number_;
    if (!needs_number_) return;
    const std::string remark =
        move.moved || move.san.empty()
            ? ""
            : move.san + (step.outcome.damage == 0 ? " misses " : " wounds ");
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
  std::string text_;
  bool needs_number_ = true;
  bool has_special_step_ = false;
};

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
  const auto* board = variant.As<BoardView>();
  if (board == nullptr) {
    throw InputError("game {}: PGN holds board games only; use --format jsonl", game.index());
  }
  MoveText moves;
  Replay(variant, game, [&](const Position& position, int /*ply*/, Step step) {
    moves.Add(position, step, board->MoveOf(position, step));
  });
  moves.Write(pgn::kResults[game.result()]);
  if (rules_toml_ != variant.rules().toml) {
    rules_tag_ = chess::RulesTag(variant.rules());
    rules_toml_ = variant.rules().toml;
  }

  std::vector<PgnTag> tags = RosterTags(game);
  for (PgnTag& tag : board->StartTags(*variant.Parse(game.start()), !moves.has_special_step())) {
    tags.push_back(std::move(tag));
  }
  tags.push_back(rules_tag_);
  const auto add = [&](std::string_view name, const std::string& value) {
    if (!value.empty()) tags.push_back({std::string(name), value});
  };
  add(pgn::kSeedTag, std::to_string(game.seed()));
  add(pgn::kIndexTag, std::to_string(game.index()));
  add(pgn::kWhiteModelTag, game.white().model_id());
  add(pgn::kBlackModelTag, game.black().model_id());
  add(pgn::kWhiteEvaluatorTag, game.white().evaluator());
  add(pgn::kBlackEvaluatorTag, game.black().evaluator());
  add(pgn::kReasonTag, game.reason());
  std::string header;
  for (const PgnTag& tag : tags) header += chess::FormatTag(tag);
  return fmt::format("{}\n{}\n\n", header, moves.text());
}

}  // namespace alea
