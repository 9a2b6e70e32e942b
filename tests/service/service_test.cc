#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/service/client/client.h"
#include "alea/service/client/remote_agent.h"
#include "alea/service/client/server_model.h"
#include "alea/service/learner/game_intake.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/server/server.h"
#include "alea/service/worker/worker.h"
#include "alea/tests/service/same_games.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::ExpectSameGames;
using test::Refuses;

class Service : public testing::Test {
 protected:
  Service() {
    models_.Publish(model_);
    Start("run");
  }

  // Ends the learner, if there is one, and starts one on another port.
  void Start(const std::string& run) {
    server_.reset();
    intake_.reset();
    folder_.reset();
    folder_.emplace(temp_.path() / run, variant_->rules());
    intake_.emplace(*variant_, *folder_, recipe_, lineup_);
    server_.emplace(ServerOptions{.server_file = temp_.path() / "server"}, models_, &*intake_);
    client_.emplace(Endpoint::At(server_->address()));
  }

  Endpoint ServerFile() const { return Endpoint::InFile(temp_.path() / "server"); }

  // Steps until the worker's totals satisfy `condition`.
  template <typename Condition>
  static void StepUntil(Worker& worker, Condition condition) {
    const Stopwatch stopwatch;
    for (Worker::ThreadState state; !condition(worker.totals()); worker.Step(state)) {
      ASSERT_LT(stopwatch.Seconds(), 120);
    }
  }

  // Submits copies of one game until that many are waiting.
  void FillQueue(int64_t games) {
    v1::SubmitGamesRequest request = PlayedWork();
    const v1::Game game = request.batch().games(0);
    while (intake_->queued_games() < games) {
      const v1::FetchWorkResponse work = intake_->Assign({}, 1, 20);
      request.mutable_batch()->clear_games();
      for (int n = 0; n < work.starts_size(); ++n) {
        request.mutable_batch()->add_games()->CopyFrom(game);
        request.mutable_batch()->mutable_games(n)->set_index(work.first_index() + n);
      }
      intake_->Submit(request);
    }
  }

  // Two games that the learner has assigned.
  v1::SubmitGamesRequest PlayedWork() {
    v1::SubmitGamesRequest request;
    const v1::FetchWorkResponse work = client_->FetchWork({});
    request.set_run_id(work.run_id());
    *request.mutable_batch()->mutable_rules() = work.rules();
    for (const v1::Game& game : test::PlayGames(*variant_, "mcts:sims=4", 2)) {
      *request.mutable_batch()->add_games() = game;
    }
    return request;
  }

  int64_t GamesOnDisk() const {
    std::set<uint64_t> indices;
    GameReader reader(RecordFilesUnder(folder_->records()));
    while (const v1::Game* game = reader.Next()) EXPECT_TRUE(indices.insert(game->index()).second);
    return std::ssize(indices);
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant("d-chess+xd6h", {"rules.max_plies=60"});
  Model model_ = test::RandomModel(*variant_, 1);
  test::TempFolder temp_;
  std::optional<RunFolder> folder_;
  Recipe recipe_{.sims = 2, .max_sims = 2};
  Lineup lineup_{*variant_, recipe_, 1};
  std::optional<GameIntake> intake_;
  ModelRegistry models_;
  std::optional<Server> server_;
  std::optional<Client> client_;
};

TEST_F(Service, RemoteEvaluationGivesTheSameGamesAsTheNetAtHand) {
  const AgentContext local{.default_net = std::make_shared<SparseNet>(model_)};
  for (const std::string agent : {"mcts:sims=24", "minimax:depth=1,plain=true"}) {
    const auto here = test::PlayGames(*variant_, ParseAgent(agent, *variant_, local), 12);
    const std::string remote = agent + ",eval=grpc://" + server_->address().ToString();
    const auto connect = [&](std::string_view address) {
      return ConnectToModel(address, *variant_);
    };
    ExpectSameGames(
        test::PlayGames(*variant_, ParseAgent(remote, *variant_, {.connect = connect}), 12, 2),
        here);
  }
}

TEST_F(Service, ARemoteAgentPlaysAsALocalOneAndSeesRepetitions) {
  const auto chess = LoadVariant("chess960", {"rules.max_plies=120"});
  const std::string keys = "sims=8,noise=0,reuse=false,eval=material";
  const auto here = test::PlayGames(*chess, "mcts:" + keys, 4);
  ASSERT_GT(std::ranges::count(here, "repetition", &v1::Game::reason), 0);
  const std::string remote = "remote:server=" + server_->address().ToString() + "," + keys;
  RegisterRemoteAgent();
  ExpectSameGames(test::PlayGames(*chess, ParseAgent(remote, *chess), 4), here);
}

TEST_F(Service, ALargeModelTravelsInChunks) {
  model_.weights["ballast"] = Tensor::Of({50 << 18});
  models_.Publish(model_);
  EXPECT_TRUE(client_->FetchModel().weights == model_.weights);
}

TEST_F(Service, AModelAboveTheLimitIsNotDownloaded) {
  model_.weights["ballast"] = Tensor::Of({kMaxDownloadBytes / sizeof(float)});
  models_.Publish(std::exchange(model_, {}));
  EXPECT_THAT([&] { client_->FetchModel(); }, Refuses("limit of 256 MiB"));
}

TEST_F(Service, AnAgentStaysWithItsModelWhenANewerOneComes) {
  const auto remote = ConnectToModel(server_->address().ToString(), *variant_);
  for (int seed = 2; seed < 22; ++seed) {
    models_.Publish(test::RandomModel(*variant_, seed, 16));
    models_.Pin(models_.Newest());
    models_.Find(remote->info().id);
  }
  EXPECT_EQ(remote->Download()->info().id, model_.info.id);
  EXPECT_NE(client_->FetchModel().info.id, model_.info.id);
  EXPECT_THAT([&] { client_->FetchModel("another"); }, Refuses("not on offer"));
}

TEST_F(Service, LeavesOutOfRangeAreRefused) {
  LeafBatch leaves;
  leaves.Add(std::vector<uint16_t>{60'000}, {});
  Predictions predictions;
  EXPECT_THAT([&] { client_->Evaluate(leaves, predictions); }, Refuses("out of range"));
}

TEST_F(Service, ABatchSentTwiceCountsOnceAndIsOnDiskWhenAcknowledged) {
  const v1::SubmitGamesRequest request = PlayedWork();
  EXPECT_EQ(client_->SubmitGames(request).accepted(), 2U);
  EXPECT_EQ(GamesOnDisk(), 2);
  EXPECT_EQ(client_->SubmitGames(request).duplicates(), 2U);
  Start("run");
  EXPECT_EQ(client_->SubmitGames(request).duplicates(), 2U);
  EXPECT_EQ(intake_->totals().games, 2);
  EXPECT_EQ(GamesOnDisk(), 2);
}

TEST_F(Service, ABadGameSpoilsItsBatch) {
  const v1::SubmitGamesRequest good = PlayedWork();
  v1::SubmitGamesRequest bad = good;
  bad.mutable_batch()->mutable_games(1)->set_actions(5, 0);
  EXPECT_THAT([&] { client_->SubmitGames(bad); }, Refuses("not legal"));
  bad = good;
  bad.mutable_batch()->mutable_games(1)->set_index(77);
  EXPECT_THAT([&] { client_->SubmitGames(bad); }, Refuses("never assigned"));
  bad = good;
  bad.mutable_batch()->mutable_rules()->set_toml("");
  EXPECT_THAT([&] { client_->SubmitGames(bad); }, Refuses("other rules"));
  bad = good;
  bad.set_run_id("another");
  EXPECT_THROW(client_->SubmitGames(bad), OtherRun);
  EXPECT_EQ(GamesOnDisk(), 0);
}

TEST_F(Service, ALearnerThatIsBehindAsksForMoreSearchAndOnlyThenReusesLess) {
  FillQueue(60);
  EXPECT_GT(client_->FetchWork({}).search().sims(), 2U);
  EXPECT_EQ(intake_->Take({}).value().reuse_share, 1);
  FillQueue(300);
  EXPECT_GT(client_->FetchWork({}).starts_size(), 0);
  EXPECT_LT(intake_->Take({}).value().reuse_share, 0.5);
  int64_t taken = 2;
  while (intake_->Take({})) ++taken;
  EXPECT_EQ(taken, GamesOnDisk());
}

TEST_F(Service, AWorkerFollowsItsLearnerToAnotherAddressAndLosesNothing) {
  Worker worker(ServerFile(), {.name = "test"}, {});
  StepUntil(worker, [](auto totals) { return totals.games > 0 && totals.held > 0; });
  server_.reset();
  StepUntil(worker, [](auto totals) { return !totals.connected; });
  const Worker::Totals before = worker.totals();
  Start("run");
  StepUntil(worker, [&](auto totals) { return totals.games > before.games + before.held; });
  worker.Finish();
  EXPECT_EQ(worker.totals().dropped, 0);
  EXPECT_GE(GamesOnDisk(), worker.totals().games);
  EXPECT_LE(GamesOnDisk(), worker.totals().games + worker.totals().held);
  EXPECT_EQ(server_->Workers().at(0).name, "test");
  EXPECT_GT(server_->Workers().at(0).games_per_second, 0);
}

TEST_F(Service, AWorkerJoinsAnotherRunThatTakesTheAddress) {
  Worker worker(ServerFile(), {}, {});
  StepUntil(worker, [](auto totals) { return totals.games > 0 && totals.held > 0; });
  Start("other");
  StepUntil(worker, [&](auto) { return intake_->totals().games > 0; });
  EXPECT_NO_THROW(worker.Finish());
}

TEST_F(Service, AWorkerGivesUpWhenItsPatienceIsSpent) {
  server_.reset();
  Worker worker(ServerFile(), {.patience_seconds = 0.1}, {});
  EXPECT_THROW(worker.Run(), Unreachable);
}

TEST_F(Service, ASecondServerCannotTakeThePort) {
  EXPECT_THROW(Server({.listen = server_->address()}, models_, nullptr), Error);
}

TEST_F(Service, AServerThatIsGoneIsUnreachable) {
  server_.reset();
  EXPECT_THROW(client_->FetchWork({}), Unreachable);
}

TEST_F(Service, ASecondLearnerCannotTakeTheFolder) {
  EXPECT_THAT([&] { RunFolder(folder_->path(), variant_->rules()); }, Refuses("another learner"));
}

TEST(Address, IsAHostAndAPortAndNothingElse) {
  EXPECT_TRUE(Address::Parse(":80").IsLoopback());
  EXPECT_TRUE(Address::Parse("[::1]:80").IsLoopback());
  EXPECT_FALSE(Address::Parse("127.example.org:80").IsLoopback());
  for (const char* text : {"", "host", "host:99999", "unix:/a/b:1", "a b:1"}) {
    EXPECT_THAT([&] { Address::Parse(text); }, Refuses("HOST:PORT"));
  }
}

}  // namespace
}  // namespace alea
