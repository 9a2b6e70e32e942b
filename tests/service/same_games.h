#pragma once

#include <vector>

#include <gtest/gtest.h>

#include "alea/v1/record.pb.h"

namespace alea::test {

// But for the names of their agents and hand-written evaluators.
inline void ExpectSameGames(std::vector<v1::Game> there, const std::vector<v1::Game>& here) {
  ASSERT_EQ(there.size(), here.size());
  for (size_t i = 0; i < here.size(); ++i) {
    there[i].mutable_white()->set_agent(here[i].white().agent());
    there[i].mutable_black()->set_agent(here[i].black().agent());
    there[i].mutable_white()->set_evaluator(here[i].white().evaluator());
    there[i].mutable_black()->set_evaluator(here[i].black().evaluator());
    EXPECT_TRUE(there[i].SerializeAsString() == here[i].SerializeAsString())
        << here[i].white().agent();
  }
}

}  // namespace alea::test
