#include <filesystem>

#include <gtest/gtest.h>

#include "alea/core/util/files.h"
#include "alea/tests/fuzz/targets.h"
#include "alea/tests/support/helpers.h"

namespace alea::test {
namespace {

class Corpus : public testing::TestWithParam<FuzzTarget> {};

TEST_P(Corpus, IsRefusedOrWorks) {
  int inputs = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(SourcePath("tests/fuzz/corpus") / GetParam().name)) {
    EXPECT_NO_THROW(GetParam().run(ReadFile(entry.path(), 1 << 20))) << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Corpus,
                         testing::ValuesIn(FuzzTargets().begin(), FuzzTargets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace alea::test
