#include <gtest/gtest.h>

#include "alea/selfplay/records/block.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

// A finished game whose every ply has a policy over `actions`, the later ones likelier.
v1::Game SearchedGame(int plies, uint32_t actions) {
  v1::Game ply;
  ply.add_actions(30'000);
  ply.add_outcomes(1);
  ply.add_white_values(0.5);
  ply.add_white_lucks(0);
  ply.add_policy_sizes(actions);
  for (uint32_t i = 1; i <= actions; ++i) {
    ply.add_policy_actions(30'000 + i);
    ply.add_policy_weights(i);
  }
  v1::Game game;
  for (int i = 0; i < plies; ++i) game.MergeFrom(ply);
  FinishGame({Result::kDraw, "max-plies"}, game);
  return game;
}

TEST(LongGame, KeepsItsWholePolicyWhileItFits) {
  EXPECT_EQ(SearchedGame(1000, 100).policy_actions_size(), 100'000);
}

TEST(LongGame, KeepsItsLikeliestActionsAndCanBeStored) {
  v1::GameBatch batch;
  const v1::Game& game = *batch.add_games() = SearchedGame(100'000, 90);
  EXPECT_LE(game.ByteSizeLong(), size_t{8} << 20);
  EXPECT_EQ(game.white_values_size(), 100'000);
  EXPECT_EQ(game.policy_sizes(99'999), 16U);
  EXPECT_EQ(game.policy_actions(16), 30'090U);
  EXPECT_NO_THROW(CheckColumns(game));
  EXPECT_NO_THROW(EncodeBlock(batch));
}

TEST(LongGame, KeepsItsStepsAtTheLimitOfPlies) {
  const v1::Game game = SearchedGame(1'000'000, 1);
  EXPECT_EQ(game.actions_size(), 1'000'000);
  EXPECT_EQ(game.white_values_size(), 0);
  EXPECT_NO_THROW(CheckColumns(game));
}

}  // namespace
}  // namespace alea
