#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/tune/spsa.h"

namespace alea {

// The agents that a tuning may try: one agent, with some of its keys free within ranges.
class SearchSpace {
 public:
  struct Range {
    std::string key;
    double low = 0;
    double high = 0;
  };

  // Each of `vary` is KEY=LOW..HIGH, or KEY for its usual range. With none, every constant of the
  // agent's search is free. Throws `InputError`.
  SearchSpace(SearchAgentConfig agent, std::span<const std::string> vary);

  const std::vector<Range>& ranges() const { return ranges_; }
  // Where the agent itself stands, or the nearest point to that.
  Spsa::Point Start() const;
  // To three digits.
  double ValueAt(const Spsa::Point& point, size_t range) const;
  SearchAgentConfig AgentAt(const Spsa::Point& point) const;

 private:
  Range ReadRange(std::string_view text) const;

  SearchAgentConfig agent_;
  std::vector<Range> ranges_;
};

}  // namespace alea
