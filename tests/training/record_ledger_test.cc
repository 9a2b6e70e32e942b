#include "alea/training/run/record_ledger.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "alea/core/util/files.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

TEST(RecordLedger, CoversWhatIsOldOrGone) {
  const test::TempFolder temp;
  const auto file = [&](const char* name) {
    WriteFileAtomically(temp.path() / name, std::string(100, 'x'));
    return temp.path() / name;
  };
  const fs::path foreign = file("1.alea");
  const fs::path look_alike = file("00001.alea");
  RecordLedger written(temp.path(), 2);
  file("00000.alea");
  written.Add(file("00000_000001.alea"), 1, 10);
  written.Add(file("00002.alea"), 2, 20);
  written.Add(file("00002_000001.alea"), 3, 30);
  const fs::path open = file("00002_000002.alea");

  const RecordLedger ledger(temp.path(), 2);
  EXPECT_EQ(ledger.FilesAfter(ledger.Settled(21)).size(), 5U);
  EXPECT_EQ(ledger.Settled(20).games, 1);
  EXPECT_EQ(ledger.FilesAfter(ledger.Settled(20)).size(), 3U);

  ledger.Prune(250);
  EXPECT_EQ(ledger.Settled(1000).games, 2);
  ledger.Prune(0);
  EXPECT_EQ(ledger.Settled(1000).games, 3);
  EXPECT_THAT(FilesUnder(temp.path(), ".alea"), testing::ElementsAre(look_alike, open, foreign));

  // It does not grow with the files that are gone.
  written.Add(open, 4, 40);
  EXPECT_EQ(ReadFile(temp.path() / "ledger.txt", 1000),
            "00002_000001.alea 3 30\n00002_000002.alea 4 40\n");
}

}  // namespace
}  // namespace alea
