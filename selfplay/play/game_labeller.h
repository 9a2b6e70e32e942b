#pragma once

#include <array>
#include <memory>
#include <stop_token>
#include <vector>

#include "alea/core/search/request.h"
#include "alea/selfplay/play/game_runner.h"

namespace alea {

// Gives a recorded game the values, policies and luck of a new search, and changes nothing else.
//
// A ply's value and policy are those of a free search. Its luck is that of the action played: where
// the search prefers another, a second one looks at the played action alone. Neither sees the roll,
// so luck keeps a mean of zero.
class GameLabeller {
 public:
  // `variant` must outlive it.
  explicit GameLabeller(const Variant& variant) : variant_(variant) {}

  // The arrays are by player. The agents must be searches that value outcomes, and must not decide
  // once the labeller is gone. Throws `InputError` if the game does not replay.
  void Start(const v1::Game& recorded, const std::array<Agent*, 2>& agents,
             const std::array<Rng, 2>& rngs);
  // As `GameRunner::Advance`. At the end `labelled` gets the game.
  bool Advance(const std::stop_token& stop, PlayedGame& labelled);

 private:
  const Variant& variant_;
  std::array<Agent*, 2> agents_{};
  std::array<Rng, 2> rngs_;
  // Names the played action during the second search.
  Request request_;
  Decision decision_;

  std::vector<Step> steps_;
  std::unique_ptr<Position> position_;
  int ply_ = 0;
  PlayedGame game_;
};

}  // namespace alea
