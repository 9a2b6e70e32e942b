#pragma once

#include <span>
#include <vector>

#include <gtest/gtest.h>

#include "alea/core/search/request.h"

namespace alea::test {

struct Answer : Decision {
  std::vector<Line> lines;
};

// One decision of a search agent, with its final lines.
inline Answer Ask(Agent& agent, const Position& position, Request request = {}, uint64_t seed = 1) {
  Rng rng(seed);
  Answer answer;
  request.on_lines = [&](const Decision& /*decision*/, std::span<const Line> lines) {
    answer.lines.assign(lines.begin(), lines.end());
  };
  dynamic_cast<SearchAgent&>(agent).Attach(request);
  EXPECT_TRUE(agent.Decide({position, rng, {}}, answer));
  return answer;
}

inline void PlayAtRandom(Position& position, int plies, Rng& rng) {
  OutcomeList outcomes;
  for (int ply = 0; ply < plies && !position.Judge().IsOver(); ++ply) {
    const size_t action = rng.Below(position.Actions().size());
    position.Outcomes(action, outcomes);
    position.Apply(action, outcomes[outcomes.Roll(rng)].outcome);
  }
}

}  // namespace alea::test
