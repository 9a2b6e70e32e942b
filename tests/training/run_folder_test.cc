#include "alea/training/run/run_folder.h"

#include <cmath>
#include <csignal>
#include <optional>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include "alea/core/rules/load_variant.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/tests/support/games.h"
#include "alea/tests/support/helpers.h"
#include "alea/training/run/rehearsal.h"
#include "alea/training/run/run_records.h"

namespace alea {
namespace {

namespace fs = std::filesystem;
using test::Refuses;

// While it lives, no file can grow.
class FullDisk {
 public:
  FullDisk() : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit none = {0, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &none);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

class Sessions : public testing::Test {
 protected:
  Sessions() { Restart(); }

  void Restart() {
    records_.reset();
    folder_.reset();
    folder_.emplace(temp_.path(), variant_->rules());
    records_.emplace(*variant_, *folder_, recipe_);
  }

  // True if the game was new.
  bool Add(uint64_t index) {
    v1::GameBatch batch;
    (*batch.add_games() = game_).set_index(index);
    const bool is_new = records_->Add(batch).at(0) == RunRecords::Fate::kAdded;
    records_->Sync();
    return is_new;
  }

  std::shared_ptr<const Variant> variant_ = LoadVariant("chess", {"rules.max_plies=20"});
  v1::Game game_ = test::PlayGames(*variant_, "random", 1).front();
  Recipe recipe_;
  test::TempFolder temp_;
  std::optional<RunFolder> folder_;
  std::optional<RunRecords> records_;
};

TEST_F(Sessions, AGameThatDidNotFitIsNotCountedAndIsTakenByTheNext) {
  Add(0);
  EXPECT_THROW((FullDisk(), Add(1)), Error);
  EXPECT_EQ(records_->totals().games, 1);
  EXPECT_THAT([&] { Add(1); }, testing::ThrowsMessage<Error>(testing::HasSubstr("cannot write")));
  Restart();
  EXPECT_THAT(records_->warnings(), testing::IsEmpty());
  EXPECT_FALSE(Add(0));
  EXPECT_TRUE(Add(1));
}

TEST_F(Sessions, NoFileIsDeletedBeforeTheLedgerCountsItsGames) {
  recipe_.keep_record_bytes = 8;
  Add(0);
  EXPECT_THROW((FullDisk(), records_->Tend()), Error);
  records_->Tend();
  Restart();
  EXPECT_EQ(records_->totals().games, 1);
}

TEST_F(Sessions, ANewFileThatCannotBeMadeIsTriedAgain) {
  recipe_.keep_record_bytes = 8;
  Add(0);
  fs::create_directory(folder_->SessionRecordFile(1));
  EXPECT_THAT([&] { records_->Tend(); }, Refuses("cannot create"));
  fs::remove(folder_->SessionRecordFile(1));
  records_->Tend();
  EXPECT_TRUE(Add(1));
  EXPECT_GT(fs::file_size(folder_->SessionRecordFile(1)), 0U);
}

TEST_F(Sessions, GoOnCountingAfterTheRecordsWereDeletedToMakeRoom) {
  Add(0);
  Restart();
  for (const fs::path& file : RecordFilesUnder(folder_->records())) fs::remove(file);
  Restart();
  Add(1);
  Restart();
  EXPECT_EQ(records_->totals().games, 2);
}

class Rehearsals : public Sessions {
 protected:
  // Each game's index is its number. They are left for `Rehearsal` to flush.
  void PlayUpTo(int64_t games) {
    for (int64_t number = records_->totals().games; number < games; ++number) {
      v1::GameBatch batch;
      (*batch.add_games() = game_).set_index(number);
      records_->Add(batch);
    }
  }

  Rehearsal OfTwoReaders() {
    return {*records_, 2, 1, [this](const v1::Game& game) {
              seen_.push_back(game.index());
              return PackedGame(Samples());
            }};
  }

  std::vector<uint64_t> At(Rehearsal& rehearsal, int64_t games) {
    const size_t count = rehearsal.GamesAt(games).size();
    EXPECT_EQ(count, seen_.size());
    return std::exchange(seen_, {});
  }

  static std::vector<uint64_t> Ranges(const std::vector<std::pair<uint64_t, uint64_t>>& ranges) {
    std::vector<uint64_t> numbers;
    for (const auto& [first, end] : ranges) {
      for (uint64_t number = first; number < end; ++number) numbers.push_back(number);
    }
    return numbers;
  }

  std::vector<uint64_t> seen_;
};

TEST_F(Rehearsals, TrailTheRunThroughItsFilesAndSessions) {
  PlayUpTo(30);
  records_->Sync();
  Restart();
  Rehearsal rehearsal = OfTwoReaders();
  PlayUpTo(32);
  EXPECT_EQ(At(rehearsal, 32), Ranges({{0, 22}, {0, 12}}));
  EXPECT_THAT(At(rehearsal, 33), testing::IsEmpty());
  PlayUpTo(64);
  EXPECT_EQ(At(rehearsal, 64), Ranges({{22, 44}, {12, 25}}));
  PlayUpTo(128);
  EXPECT_EQ(At(rehearsal, 128), Ranges({{67, 89}, {38, 51}}));
  EXPECT_EQ(At(rehearsal, 96), Ranges({{44, 67}, {25, 38}}));
}

TEST_F(Rehearsals, LeaveOutTheGamesOfDeletedAndDamagedFiles) {
  for (const int games : {20, 30, 40}) {
    PlayUpTo(games);
    records_->Sync();
    Restart();
  }
  const std::vector<fs::path> files = RecordFilesUnder(folder_->records());
  Rehearsal rehearsal = OfTwoReaders();
  fs::remove(files[0]);
  fs::resize_file(files[2], 50);
  PlayUpTo(64);
  EXPECT_EQ(At(rehearsal, 32), Ranges({{20, 22}}));
  EXPECT_EQ(At(rehearsal, 64), Ranges({{22, 30}, {40, 44}, {20, 25}}));
}

TEST_F(Rehearsals, LeaveOutAFileThatNowHoldsOtherGames) {
  PlayUpTo(20);
  records_->Sync();
  Restart();
  PlayUpTo(32);
  const fs::path oldest = RecordFilesUnder(folder_->records()).front();
  const auto other = LoadVariant("chess960", {"rules.max_plies=20"});
  fs::remove(oldest);
  {
    RecordWriter writer(oldest);
    writer.Add(other->rules(), test::PlayGames(*other, "random", 1).front());
    writer.Flush();
  }
  Rehearsal rehearsal = OfTwoReaders();
  EXPECT_EQ(At(rehearsal, 32), Ranges({{20, 22}}));
}

TEST_F(Sessions, RefuseACheckpointWhoseCountersAreUnsound) {
  const auto load = [&] { folder_->LoadCheckpoint(); };
  folder_->SaveCheckpoint({.steps = -5000});
  EXPECT_THAT(load, Refuses("steps is '-5000'"));
  folder_->SaveCheckpoint({.credit = INFINITY});
  EXPECT_THAT(load, Refuses("credit is 'inf'"));
}

TEST_F(Sessions, RefuseFilesAboveTheirLimits) {
  for (const char* name : {"id", "run.toml", "rules.toml", "records/ledger.txt"}) {
    const fs::path file = temp_.path() / name;
    if (!fs::exists(file)) temp_.Write(name, "");
    const uintmax_t size = fs::file_size(file);
    fs::resize_file(file, uintmax_t{1} << 32);
    EXPECT_THAT([&] { Restart(); }, Refuses("larger than the limit")) << name;
    fs::resize_file(file, size);
  }
}

}  // namespace
}  // namespace alea
