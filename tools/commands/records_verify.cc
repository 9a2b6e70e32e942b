#include "alea/core/util/text.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"

namespace alea::cli {
namespace {

class RecordsVerifyCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    int64_t games = 0;
    int64_t plies = 0;
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      Replay(variant, game);
      ++games;
      plies += game.actions_size();
      return true;
    });
    if (common_.json) {
      PrintJson({{"games", games},
                 {"plies", plies},
                 {"files", input_.files()},
                 {"problems", input_.problems()}});
    } else {
      PrintText("{} games and {} plies replay; problems: {}\n", WithCommas(games),
                WithCommas(plies), input_.problems());
    }
    return input_.ExitStatus();
  }

 private:
  CommonFlags common_;
  RecordInput input_;
};

const bool records_verify_registered =
    Register<RecordsVerifyCommand>("records verify", "Checks every checksum and replays every game",
                                   "  alea records verify runs/a");

}  // namespace
}  // namespace alea::cli
