#include <cmath>

#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/block.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

using test::Refuses;

// A file of three blocks, with one short game in each.
class Records : public testing::Test {
 protected:
  Records() {
    RecordWriter writer(path_);
    for (const v1::Game& game : games_) {
      writer.Add(variant_->rules(), game);
      writer.Flush();
      block_ends_.push_back(std::filesystem::file_size(path_));
    }
    bytes_ = ReadFile(path_, 1 << 20);
  }

  // The indices of the games that `bytes` give back.
  std::vector<uint64_t> Read(const std::string& bytes) {
    damage_.clear();
    BlockReader reader(folder_.Write("changed.alea", bytes), damage_);
    std::vector<uint64_t> indices;
    for (v1::GameBatch batch; reader.Next(batch);) indices.push_back(batch.games(0).index());
    return indices;
  }

  uint64_t BlockAt(size_t byte) const {
    return std::ranges::upper_bound(block_ends_, byte) - block_ends_.begin();
  }

  test::TempFolder folder_;
  std::filesystem::path path_ = folder_.path() / "games.alea";
  std::shared_ptr<const Variant> variant_ = LoadVariant("riisfeldt", {"rules.max_plies=6"});
  std::vector<v1::Game> games_ = test::PlayGames(*variant_, "minimax:depth=1", 3);
  std::vector<size_t> block_ends_;
  std::string bytes_;
  std::vector<Damage> damage_;
};

TEST_F(Records, RoundTripWithTheirRules) {
  GameReader reader({path_});
  for (const v1::Game& written : games_) {
    EXPECT_EQ(reader.Next()->SerializeAsString(), written.SerializeAsString());
    EXPECT_EQ(reader.variant()->rules().toml, variant_->rules().toml);
  }
  EXPECT_EQ(reader.Next(), nullptr);
  EXPECT_THAT([&] { RecordWriter{path_}; }, Refuses("exists"));
}

TEST_F(Records, ACutKeepsEveryWholeBlockAndIsReportedAsTorn) {
  for (size_t cut = 1; cut < bytes_.size(); ++cut) {
    ASSERT_EQ(Read(bytes_.substr(0, cut)).size(), BlockAt(cut)) << cut;
    ASSERT_EQ(damage_.size(), std::ranges::count(block_ends_, cut) > 0 ? 0U : 1U) << cut;
    EXPECT_TRUE(damage_.empty() || damage_[0].torn);
  }
}

TEST_F(Records, AFlippedBitCostsOneBlockAndIsReportedAsCorrupt) {
  for (size_t byte = 0; byte < bytes_.size(); ++byte) {
    std::string changed = bytes_;
    changed[byte] = static_cast<char>(changed[byte] ^ 1 << byte % 8);
    std::vector<uint64_t> expected = {0, 1, 2};
    std::erase(expected, BlockAt(byte));
    ASSERT_EQ(Read(changed), expected) << byte;
    ASSERT_EQ(damage_.size(), 1U);
    EXPECT_FALSE(damage_[0].torn);
  }
}

TEST_F(Records, AnotherKindOfFileIsReportedAsSuch) {
  EXPECT_THAT(Read("[Event \"A game\"]\n1. e4 e5 2. Nf3 *\n"), testing::IsEmpty());
  ASSERT_EQ(damage_.size(), 1U);
  EXPECT_THAT(damage_[0].Describe(), testing::HasSubstr("not an Alea record"));
}

TEST_F(Records, NotANumberIsNeitherWrittenNorRead) {
  games_[0].set_white_values(0, NAN);
  EXPECT_THAT([&] { RecordWriter(folder_.path() / "nan.alea").Add(variant_->rules(), games_[0]); },
              Refuses("not a number"));
  v1::GameBatch batch;
  *batch.mutable_rules() = ToProto(variant_->rules());
  *batch.add_games() = games_[0];
  EXPECT_THAT([&] { GameReader({folder_.Write("crafted.alea", EncodeBlock(batch))}).Next(); },
              Refuses("not a number"));
}

TEST_F(Records, ReplayCatchesAGameThatWasNotPlayed) {
  games_[0].set_actions(2, 0);
  EXPECT_THAT([&] { Replay(*variant_, games_[0]); }, Refuses("after 2 plies", "not legal"));
  games_[1].set_outcomes(0, 2);
  EXPECT_THAT([&] { Replay(*variant_, games_[1]); }, Refuses("cannot have outcome"));
  games_[2].set_result(v1::RESULT_WHITE_WINS);
  EXPECT_THAT([&] { Replay(*variant_, games_[2]); }, Refuses("the position says draw"));
}

}  // namespace
}  // namespace alea
