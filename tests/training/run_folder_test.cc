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
