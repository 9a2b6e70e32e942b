#include <optional>

#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/service/call_errors.h"
#include "alea/service/client.h"
#include "alea/service/game_intake.h"
#include "alea/service/server.h"
#include "alea/service/worker.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::Refuses;

class Service : public testing::Test {
 protected:
  Service() {
    shelf_.Publish(model_);
    server_.emplace(Address{"127.0.0.1", 0}, shelf_, &intake_);
    client_.emplace(server_->address());
  }

  // Two games that the learner has assigned.
  v1::SubmitGamesRequest PlayedWork() {
    v1::SubmitGamesRequest request;
    *request.mutable_batch()->mutable_rules() = client_->FetchWork({}).rules();
    for (const v1::Game& game : test::PlayGames(*variant_, "mcts:sims=4", 2)) {
      *request.mutable_batch()->add_games() = game;
    }
    return request;
  }

  int GamesOnDisk() const {
    int games = 0;
    for (GameReader reader(RecordFilesUnder(folder_.records())); reader.Next() != nullptr;) ++games;
    return games;
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant("d-chess+xd6h", {"rules.max_plies=60"});
  Model model_ = test::RandomModel(*variant_, 1);
  test::TempFolder temp_;
  RunFolder folder_{temp_.path() / "run", variant_->rules()};
  Recipe recipe_{.sims = 2};
  GameIntake intake_{*variant_, folder_, recipe_, 1};
  ModelShelf shelf_;
  std::optional<Server> server_;
  std::optional<Client> client_;
};

TEST_F(Service, RemoteEvaluationGivesTheSameGamesAsTheNetAtHand) {
  const AgentContext local{.default_net = std::make_shared<SparseNet>(model_)};
  for (const std::string agent : {"mcts:sims=24", "minimax:depth=1,plain=true"}) {
    const auto here = test::PlayGames(*variant_, ParseAgent(agent, *variant_, local), 12);
    const std::string remote = agent + ",eval=grpc://" + server_->address().ToString();
    auto there = test::PlayGames(*variant_,
                                 ParseAgent(remote, *variant_, {.connect = ConnectToModel}), 12, 2);
    ASSERT_EQ(there.size(), here.size());
    for (size_t i = 0; i < here.size(); ++i) {
      there[i].mutable_white()->set_agent(agent);
      there[i].mutable_black()->set_agent(agent);
      EXPECT_EQ(there[i].SerializeAsString(), here[i].SerializeAsString()) << agent;
    }
  }
}

TEST_F(Service, ALargeModelTravelsInChunks) {
  model_.weights["ballast"] = Tensor::Of({50 << 18});
  shelf_.Publish(model_);
  EXPECT_TRUE(client_->FetchModel().weights == model_.weights);
}

TEST_F(Service, AnAgentStaysWithItsModelWhenANewerOneComes) {
  const auto remote = ConnectToModel(server_->address().ToString());
  shelf_.Publish(test::RandomModel(*variant_, 2));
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
  EXPECT_EQ(intake_.totals().games, 2);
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
  EXPECT_EQ(GamesOnDisk(), 0);
}

TEST_F(Service, AWorkerHoldsItsGamesWhileTheLearnerIsBehind) {
  Worker worker(server_->address(), "test", {});
  Worker::Outbox outbox;
  for (int step = 0; worker.Step(outbox); ++step) ASSERT_LT(step, 5000);
  const int held = outbox.batch().games_size();
  EXPECT_GT(held, 0);
  const auto taken = std::ssize(intake_.Take({}));
  EXPECT_TRUE(worker.Step(outbox));
  EXPECT_EQ(worker.games(), taken + held);
  EXPECT_EQ(GamesOnDisk(), worker.games());
}

TEST_F(Service, ASecondServerCannotTakeThePort) {
  EXPECT_THROW(Server(server_->address(), shelf_, nullptr), Error);
}

TEST_F(Service, AServerThatIsGoneIsUnreachable) {
  server_.reset();
  EXPECT_THROW(client_->FetchWork({}), Unreachable);
}

TEST_F(Service, ASecondLearnerCannotTakeTheFolder) {
  EXPECT_THAT([&] { RunFolder(folder_.path(), variant_->rules()); }, Refuses("another learner"));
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
