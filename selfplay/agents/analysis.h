#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/search/request.h"
#include "alea/selfplay/agents/agent_spec.h"

namespace alea {

// Makes the spec's agents heed `request`, if they search. It must outlive them.
inline AgentSpec WithRequest(AgentSpec spec, const Request& request) {
  spec.make = [make = std::move(spec.make), &request](LeafQueue* queue) {
    std::unique_ptr<Agent> agent = make(queue);
    if (auto* search = dynamic_cast<SearchAgent*>(agent.get())) search->Attach(request);
    return agent;
  };
  return spec;
}

// Of the player whose value it is. A draw counts as half a win.
inline float WinningChance(float value) { return (1 + value) / 2; }

// The chosen action first, then by the share that search gives them.
inline std::vector<size_t> Ranking(const Decision& decision) {
  std::vector<size_t> order(decision.reports.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t action) {
    return std::pair(action == decision.action, decision.reports[action].policy);
  });
  return order;
}

// The steps of `line` as `--after` reads them, up to the end of the game.
inline std::vector<std::string> StepsOf(const Position& start, const Line& line) {
  std::vector<std::string> texts;
  const std::unique_ptr<Position> position = start.Clone();
  for (const Step step : line.steps) {
    if (position->Actions().empty()) break;
    texts.push_back(FormatStep(*position, step));
    position->Apply(step.action, step.outcome);
  }
  return texts;
}

}  // namespace alea
