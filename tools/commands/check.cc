#include "alea/core/check/conformance.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--games N", games_, "How many random games to check").Range(1, 1'000'000);
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame();
    const int64_t positions = CheckVariant(*variant, games_, common_.seed);
    if (common_.json) {
      PrintJson({{"game", variant->rules().name}, {"games", games_}, {"positions", positions}});
    } else {
      PrintText("{} conforms: {} positions of {} games\n", variant->rules().name,
                WithCommas(positions), WithCommas(games_));
    }
    return kExitOk;
  }

 private:
  CommonFlags common_;
  int games_ = 10;
};

const bool check_registered = Register<CheckCommand>(
    "check", "Checks that a game keeps the promises that search, records and learning rely on",
    "  alea check --game pawngeon-room+wounds --games 100");

}  // namespace
}  // namespace alea::cli
