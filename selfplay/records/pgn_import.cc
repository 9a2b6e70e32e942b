#include "alea/selfplay/records/pgn_import.h"

#include <algorithm>
#include <string>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/pgn_tags.h"

namespace alea {
namespace {

Result ResultNamed(std::string_view text) {
  return static_cast<Result>((std::ranges::find(pgn::kResults, text) - pgn::kResults.begin()) %
                             pgn::kResults.size());
}

Result RecordedResult(const chess::PgnGame& game, const std::string& where) {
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

ImportedGame ImportPgn(chess::PgnPlayer& player, const chess::PgnGame& game,
                       const std::filesystem::path& path, uint64_t index) {
  v1::Game record;
  const chess::PlayedPgn played = player.Play(
      game, path, [&](const Position& position, Step step) { AppendStep(position, step, record); });
  record.set_start(played.start);
  record.set_played_on(played.played_on);
  record.set_seed(ParseNumber<uint64_t>(game.Tag(pgn::kSeedTag)).value_or(0));
  record.set_index(ParseNumber<uint64_t>(game.Tag(pgn::kIndexTag)).value_or(index));
  record.mutable_white()->set_agent(game.Tag("White"));
  record.mutable_black()->set_agent(game.Tag("Black"));
  record.mutable_white()->set_model_id(game.Tag(pgn::kWhiteModelTag));
  record.mutable_black()->set_model_id(game.Tag(pgn::kBlackModelTag));
  record.mutable_white()->set_evaluator(game.Tag(pgn::kWhiteEvaluatorTag));
  record.mutable_black()->set_evaluator(game.Tag(pgn::kBlackEvaluatorTag));
  for (const PgnTag& tag : game.tags) {
    if (pgn::IsDerivedTag(tag.name)) continue;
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
                     pgn::kResults[static_cast<int>(recorded)], Name(verdict.result),
                     verdict.reason);
  }
  FinishGame(agrees ? verdict : Verdict{recorded, kRecordedReason}, record);
  return {played.variant, std::move(record)};
}

}  // namespace alea
