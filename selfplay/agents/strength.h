#pragma once

// The key `strength`: weaker play, in steps that are about even in Elo.

#include <memory>

#include "alea/core/search/agent.h"
#include "alea/core/search/request.h"
#include "alea/core/search/search_config.h"

namespace alea {

inline constexpr int kFullStrength = 100;

// `search` must have been made from `config`. It gets a part of its budget, values a few actions,
// and then draws among them, the better ones more often. So a mistake is an action that looked
// nearly as good, or one that a short search did not see through.
std::unique_ptr<Agent> Weakened(std::unique_ptr<Agent> search, const SearchConfig& config,
                                int strength);

// A search, less any weakening, that heeds `request`.
std::unique_ptr<Agent> AtFullStrength(std::unique_ptr<Agent> agent, const Request& request);

}  // namespace alea
