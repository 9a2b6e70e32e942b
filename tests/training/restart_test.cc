#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/service/learner/learner.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

class Restart : public testing::TestWithParam<const char*> {
 protected:
  // One session, which is given the games if it is the run's first.
  void TrainUntil(const char* run, int steps, bool saves = true) const {
    const RunFolder folder(temp_.path() / run, variant_->rules());
    const Lineup lineup(*variant_, recipe_, 1);
    Learner learner(
        {*variant_, recipe_, lineup, recipe_.TrainerFor(*variant_, 1, Device::kCpu, nullptr)},
        folder, {});
    if (folder.session() == 0) {
      v1::SubmitGamesRequest request;
      request.set_run_id(learner.intake().Assign({}, 1, kGames).run_id());
      *request.mutable_batch()->mutable_rules() = ToProto(variant_->rules());
      for (const v1::Game& game : test::PlayGames(*variant_, "mcts:sims=4", kGames)) {
        *request.mutable_batch()->add_games() = game;
      }
      learner.intake().Submit(request);
      learner.TakeWaitingGames();
    }
    while (learner.steps() < steps) ASSERT_TRUE(learner.Work(0, {}));
    if (saves) learner.Save({}, 0);
  }

  // The average is left out, since a save moves it.
  Checkpoint SavedIn(const char* run) const {
    Checkpoint saved = RunFolder(temp_.path() / run, variant_->rules()).LoadCheckpoint().value();
    std::erase_if(saved.trainer, [](const auto& entry) { return entry.first[0] == 'a'; });
    return saved;
  }

  static constexpr int kGames = 4;
  std::shared_ptr<const Variant> variant_ = LoadVariant("shecs+riisfeldt", {"rules.max_plies=60"});
  Recipe recipe_{
      .architecture = GetParam(), .width = 32, .blocks = 1, .reuse = 5, .first_batch = 16};
  test::TempFolder temp_;
};

TEST_P(Restart, TenStepsAndTenMoreEqualTwentyEvenAfterAKill) {
  TrainUntil("straight", 20);
  TrainUntil("broken", 10);
  TrainUntil("broken", 15, /*saves=*/false);
  TrainUntil("broken", 20);
  const Checkpoint straight = SavedIn("straight");
  const Checkpoint broken = SavedIn("broken");
  EXPECT_TRUE(broken.trainer == straight.trainer);
  EXPECT_EQ(broken.credit, straight.credit);
}

INSTANTIATE_TEST_SUITE_P(Nets, Restart, testing::Values("sparse", "resnet"));

}  // namespace
}  // namespace alea
