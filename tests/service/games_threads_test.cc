// Games on their way from a worker to the learner, through several threads.

#include <atomic>
#include <set>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/service/learner/game_intake.h"
#include "alea/service/learner/rounds.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/worker/batched_play.h"
#include "alea/tests/service/same_games.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"
#include "alea/tests/support/together.h"

namespace alea {
namespace {

std::shared_ptr<const Variant> ShortGame() {
  return LoadVariant("d-chess+xd6h", {"rules.max_plies=30"});
}

TEST(BatchedPlay, GivesTheSameGamesThoughEvaluationsFail) {
  const auto variant = ShortGame();
  const Model model = test::RandomModel(*variant, 1);
  const auto net = std::make_shared<SparseNet>(model);
  const auto here =
      test::PlayGames(*variant, ParseAgent("mcts:sims=4", *variant, {.default_net = net}), 9);
  std::atomic<int> calls = 0;
  BatchedPlay play(variant, 3,
                   [&](const LeafBatch& leaves, Predictions& answers, const std::string&,
                       const std::stop_token&) {
                     if (++calls % 7 == 0) throw Unreachable("away");
                     net->Evaluate(leaves, answers);
                   },
                   {});
  Assignment assignment{.variant = variant};
  assignment.work.mutable_search()->set_agent("mcts:sims=4");
  assignment.work.set_model_id(model.info.id);
  assignment.work.set_seed(1);
  for (uint64_t n = 0; n < here.size(); ++n) {
    assignment.work.add_starts(StartOf(*variant, 1, n)->Text());
  }
  play.Add(assignment);
  std::vector<v1::Game> there(here.size());
  int failures = 0;
  while (!play.IsIdle()) {
    try {
      for (const v1::Game& game : play.Advance()) {
        EXPECT_EQ(there[game.index()].actions_size(), 0);
        there[game.index()] = game;
      }
    } catch (const Unreachable&) {
      ++failures;
    }
  }
  EXPECT_GT(failures, 0);
  test::ExpectSameGames(there, here);
}

TEST(GameIntake, StoresAndQueuesEachGameOnceWhileItsFilesTurnOver) {
  constexpr int kUploads = 12;
  constexpr int kGamesEach = 3;
  constexpr int kGames = test::kThreads * kUploads * kGamesEach;
  const auto variant = ShortGame();
  const v1::Game played = test::PlayGames(*variant, "random", 1).front();
  const test::TempFolder temp;
  const RunFolder folder(temp.path(), variant->rules());
  // A file is full after a few uploads, and all of them together are kept.
  const Recipe recipe{.keep_record_bytes = 80'000};
  const Lineup lineup(*variant, recipe, played.seed());
  GameIntake intake(*variant, folder, recipe, lineup);

  std::jthread learner([&] {
    for (int taken = 0; taken < kGames; intake.records().Tend()) {
      taken += intake.Take(std::chrono::milliseconds(10)) ? 1 : 0;
    }
  });
  std::atomic<int64_t> accepted = 0;
  test::Together([&](int /*thread*/) {
    for (int upload = 0; upload < kUploads; ++upload) {
      const v1::FetchWorkResponse work = intake.Assign({}, 1, kGamesEach);
      v1::SubmitGamesRequest request;
      *request.mutable_batch()->mutable_rules() = work.rules();
      // It also sends the games before its own, which another thread may be sending.
      const uint64_t first = work.first_index() - std::min<uint64_t>(work.first_index(), 2);
      for (uint64_t index = first; index < work.first_index() + kGamesEach; ++index) {
        (*request.mutable_batch()->add_games() = played).set_index(index);
      }
      accepted += intake.Submit(request).accepted.games;
    }
  });
  learner.join();

  EXPECT_EQ(accepted, kGames);
  EXPECT_EQ(intake.totals().positions, kGames * played.actions_size());
  EXPECT_EQ(intake.queued_positions(), 0U);
  EXPECT_GT(RecordFilesUnder(folder.records()).size(), 1U);
  std::set<uint64_t> indices;
  GameReader reader(RecordFilesUnder(folder.records()));
  while (const v1::Game* game = reader.Next()) EXPECT_TRUE(indices.insert(game->index()).second);
  EXPECT_EQ(std::ssize(indices), kGames);
}

TEST(Rounds, StoreGamesInTheirOrderWhoeverFinishesFirst) {
  constexpr int kRound = 20;
  const auto variant = ShortGame();
  const v1::Game played = test::PlayGames(*variant, "random", 1).front();
  const test::TempFolder temp;
  const RunFolder folder(temp.path(), variant->rules());
  const Recipe recipe;
  const Lineup lineup(*variant, recipe, played.seed());
  GameIntake intake(*variant, folder, recipe, lineup);
  Rounds rounds(intake);
  rounds.Begin(0, 0);
  for (int first = 0; first < 3 * kRound; first += kRound) rounds.Open({first, first + kRound});

  test::Together([&](int /*thread*/) {
    while (const std::optional<Rounds::Turn> turn = rounds.Next()) {
      v1::Game game = played;
      game.set_index(turn->index);
      rounds.Finish(v1::Game(game), intake.Pack(game));
    }
  });
  intake.records().Sync();
  GameReader reader(RecordFilesUnder(folder.records()));
  uint64_t next = 0;
  while (const v1::Game* game = reader.Next()) EXPECT_EQ(game->index(), next++);
  EXPECT_EQ(next, 3U * kRound);
}

}  // namespace
}  // namespace alea
