#include "alea/core/game/board_view.h"
#include "alea/core/util/error.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

class SetupCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--count N", count_, "How many starts").Range(1, 1e12);
    flags
        .Add("--index I", index_,
             "The first start: in chess960 its Scharnagl number, and in any other setup the index "
             "of a game under --seed")
        .Range(0, 1e15);
    flags.Add("--dice ROLLS", dice_, "A chess960 start from a d4, a d4, a d6 and a d10")
        .Excludes("--index");
    flags.Add("--draw", draw_, "Also draws each start");
    common_.Declare(flags);
  }

  int Run() override {
    std::shared_ptr<const Variant> variant = common_.LoadGame();
    const auto* board = variant->As<BoardView>();
    const int numbered = board != nullptr ? board->NumberedStarts() : 0;
    if (dice_ && numbered == 0) {
      throw InputError("--dice rolls a chess960 start, not one of {}", variant->rules().setup);
    }
    if (dice_) variant = With("setup.dice=" + *dice_);
    const bool by_number = numbered > 0 && index_;
    if (by_number && *index_ + count_ > numbered) {
      throw InputError("--index and --count reach number {}, but {}'s run from 0 to {}",
                       *index_ + count_ - 1, variant->rules().setup, numbered - 1);
    }
    for (int64_t index = index_.value_or(0), end = index + count_; index < end; ++index) {
      if (by_number) variant = With(fmt::format("setup.number={}", index));
      const std::unique_ptr<Position> start = StartOf(*variant, common_.seed, index);
      if (common_.json) {
        PrintJson({{"game", variant->rules().name}, {"index", index}, {"position", start->Text()}});
      } else {
        PrintText("{}\n{}", start->Text(), draw_ ? start->Draw(UseColour()) : "");
      }
    }
    return kExitOk;
  }

 private:
  std::shared_ptr<const Variant> With(std::string assignment) const {
    CommonFlags flags = common_;
    flags.overrides.push_back(std::move(assignment));
    return flags.LoadGame();
  }

  CommonFlags common_;
  int64_t count_ = 1;
  std::optional<int64_t> index_;
  std::optional<std::string> dice_;
  bool draw_ = false;
};

const bool setup_registered =
    Register<SetupCommand>("setup", "Prints starting positions, one on a line",
                           "  alea setup --game shecs --count 5\n"
                           "  alea setup --game chess960 --dice 2,2,5,10 --draw");

}  // namespace
}  // namespace alea::cli
