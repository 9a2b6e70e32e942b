#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/search/request.h"
#include "alea/selfplay/agents/agent_spec.h"

namespace alea::cli {

// Makes the spec's agents heed `request`, if they search. It must outlive them.
inline AgentSpec WithRequest(AgentSpec spec, const Request& request) {
  spec.make = [make = std::move(spec.make), &request](LeafQueue* queue) {
    std::unique_ptr<Agent> agent = make(queue);
    if (auto* search = dynamic_cast<SearchAgent*>(agent.get())) search->Attach(request);
    return agent;
  };
  return spec;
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

}  // namespace alea::cli
