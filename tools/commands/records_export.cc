#include "alea/core/util/error.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/pgn_export.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"

namespace alea::cli {
namespace {

Json ToJson(const Variant& variant, const v1::Game& game) {
  std::vector<std::string> actions;
  const std::unique_ptr<Position> last =
      Replay(variant, game, [&](const Position& position, int /*ply*/, Step step) {
        actions.push_back(FormatStep(position, step));
      });
  Json json = {{"index", game.index()},
               {"seed", game.seed()},
               {"game", variant.rules().name},
               {"white", game.white().agent()},
               {"black", game.black().agent()},
               {"white_model", game.white().model_id()},
               {"black_model", game.black().model_id()},
               {"white_evaluator", game.white().evaluator()},
               {"black_evaluator", game.black().evaluator()},
               {"start", game.start()},
               {"actions", actions},
               {"end", last->Text()},
               {"result", ResultJson(ResultOf(game))},
               {"reason", game.reason()}};
  for (int ply = 0; ply < game.white_values_size(); ++ply) {
    json["white_values"].push_back(WasSearched(game, ply) ? Json(Rounded(game.white_values(ply)))
                                                          : Json());
  }
  return json;
}

class RecordsExportCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    flags.Add("--format FORMAT", format_, "jsonl (a line for each game) or pgn")
        .OneOf({"jsonl", "pgn"});
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    if (common_.json && format_ == "pgn") throw InputError("--json cannot go with --format pgn");
    PgnExporter pgn;
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      WriteOutput(format_ == "pgn" ? pgn.Export(variant, game) : JsonLine(ToJson(variant, game)));
      return true;
    });
    return input_.ExitStatus();
  }

 private:
  CommonFlags common_;
  RecordInput input_;
  std::string format_ = "jsonl";
};

const bool records_export_registered =
    Register<RecordsExportCommand>("records export", "Writes games to standard output as text",
                                   "  alea records export runs/games --format jsonl > games.jsonl\n"
                                   "  alea records export runs/games --format pgn > games.pgn");

}  // namespace
}  // namespace alea::cli
