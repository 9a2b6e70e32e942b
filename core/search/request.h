#pragma once

// What analysis wants of a search, beyond an action.

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "alea/core/game/steps.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"

namespace alea {

// A principal variation: the best actions as search sees them, each with its likeliest outcome.
struct Line {
  float white_value = 0;
  // The plies to a certain win or loss, if search has counted them; otherwise 0.
  int plies_to_end = 0;
  // Never empty. It may run past a draw by repetition.
  std::vector<Step> steps;
};

// A search ignores what it cannot give.
struct Request {
  // Replaces the agent's own budget, and then `depth` replaces its depth.
  std::optional<Budget> budget;
  int depth = kMaxDepth;
  // How many principal variations to find; at least 1.
  int lines = 1;
  // Hears from minimax after each depth, from MCTS whenever its simulations have doubled, and from
  // both of their final lines. The best line is first. It is called on the thread that decides.
  std::function<void(const Decision&, std::span<const Line>)> on_lines;
  // Spares MCTS all but its last report.
  bool only_final_lines = false;
  // If any are given, only these of the position's actions are considered.
  std::vector<size_t> actions;
  // If positive, minimax searches until it has found a win in this many moves, or shown that there
  // is none.
  int mate = 0;
  // If positive, when the caller will stop the search. MCTS plans so as to have narrowed its choice
  // by then.
  double seconds_to_stop = 0;

  bool Allows(size_t action) const {
    return actions.empty() || std::ranges::count(actions, action) > 0;
  }
};

class SearchAgent : public Agent {
 public:
  // `request` holds for every later decision. Its owner may change it in between.
  void Attach(const Request& request) { request_ = &request; }

 protected:
  // Null if none is attached.
  const Request* request() const { return request_; }

 private:
  const Request* request_ = nullptr;
};

}  // namespace alea
