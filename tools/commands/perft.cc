#include <mutex>

#include <tbb/parallel_for_each.h>

#include "alea/core/game/steps.h"
#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/play/threads.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/position_flags.h"
#include "alea/tools/cli/progress.h"

namespace alea::cli {
namespace {

// The count under one step from the root.
struct Share {
  Step step;
  uint64_t nodes = 0;
};

std::vector<Share> Divide(const Position& root, int depth, int threads) {
  std::vector<Share> shares;
  OutcomeList outcomes;
  for (size_t action = 0; depth > 0 && action < root.Actions().size(); ++action) {
    root.Outcomes(action, outcomes);
    for (const Branch& branch : outcomes) shares.push_back({{action, branch.outcome}});
  }
  Progress progress("perft");
  std::mutex mutex;
  size_t done = 0;
  WithThreads(threads, [&] {
    tbb::parallel_for_each(shares, [&](Share& share) {
      const std::unique_ptr<Position> next = root.Clone();
      next->Apply(share.step.action, share.step.outcome);
      share.nodes = next->Perft(depth - 1);
      const std::lock_guard lock(mutex);
      progress.Update(static_cast<double>(++done) / static_cast<double>(shares.size()),
                      [&] { return fmt::format("{} of {} first steps", done, shares.size()); });
    });
  });
  return shares;
}

class PerftCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--depth D", depth_, "How many steps deep").Required().Range(0, 20);
    flags.Add("--divide", divide_, "Also gives the count under each first step");
    positions_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame();
    positions_.ForEach(*variant, common_.seed, [&](std::unique_ptr<Position> position) {
      position->PlayOn();
      Count(*position);
    });
    return kExitOk;
  }

 private:
  void Count(const Position& position) const {
    const Stopwatch stopwatch;
    const std::vector<Share> shares = Divide(position, depth_, common_.threads);
    const double seconds = stopwatch.Seconds();
    uint64_t nodes = depth_ == 0 ? 1 : 0;
    Json divided = Json::object();
    for (const Share& share : shares) {
      nodes += share.nodes;
      if (divide_) divided[FormatStep(position, share.step)] = share.nodes;
    }
    if (common_.json) {
      Json json = {
          {"position", position.Text()}, {"depth", depth_}, {"nodes", nodes}, {"seconds", seconds}};
      if (divide_) json["divide"] = divided;
      return PrintJson(json);
    }
    for (const auto& [step, count] : divided.items()) {
      PrintText("{} {}\n", step, count.get<uint64_t>());
    }
    PrintText("{} nodes at depth {} in {:.3f} s ({:.0f} million a second)\n", nodes, depth_,
              seconds, static_cast<double>(nodes) / seconds / 1e6);
  }

  CommonFlags common_;
  PositionFlags positions_;
  int depth_ = 0;
  bool divide_ = false;
};

const bool perft_registered = Register<PerftCommand>(
    "perft", "Counts the lines of play to a depth, to test and time move generation",
    "  alea perft --game chess --depth 6\n"
    "  alea perft --game wounds --after \"e2e4 d7d5\" --depth 3 --divide");

}  // namespace
}  // namespace alea::cli
