#pragma once

// Quick judgements of actions, for a selective search.

#include "alea/core/games/fairy/pieces.h"

namespace alea::fairy {

// Whether losing pieces is the way to win.
inline bool IsMisere(const Rules& rules) {
  return rules.goals.extinction.of_all && rules.goals.extinction.worth == Worth::kWin;
}

// Whether the move takes a piece into its goal's zone.
inline bool Arrives(const Rules& rules, const State& state, Action move) {
  const Goals::Reach& goal = rules.goals.reach;
  return Has(goal.zones[Index(state.mover)], move.to()) &&
         !Has(goal.zones[Index(state.mover)], move.from()) &&
         HasType(goal.types,
                 move.IsPromotion() ? move.Promotion() : TypeOf(state.squares[move.from()]));
}

// As in `Game`: attacks by victim and attacker, promotions, and moves that reach the goal.
inline int Urgency(const Rules& rules, const State& state, Action action) {
  constexpr int kArrival = 1 << 18;
  if (!action.IsPieceMove()) return 0;
  int urgency = Arrives(rules, state, action) ? kArrival : 0;
  if (action.IsPromotion())
    urgency += 8 * rules.men[MakeMan(state.mover, action.Promotion())].worth;
  if (!IsAttack(state, action)) return urgency;
  return urgency + 8 * rules.men[state.squares[DefenderSquare(state, action)]].worth + 64 -
         std::min(rules.men[state.squares[action.from()]].worth / 25, 63);
}

// Whether a move that attacks nothing may be urgent all the same. It may err towards true.
inline bool HasUrgentQuietMove(const Rules& rules, const State& state) {
  if (rules.goals.reach.IsOn()) return true;
  for (const Square from :
       Squares(state.Of(state.mover) & rules.near_promotion[Index(state.mover)])) {
    if (rules.men[state.squares[from]].promotion_zone != 0) return true;
  }
  return false;
}

// Tells whether the piece that moves attacks the enemy's royal piece from its new square.
class DirectChecks {
 public:
  DirectChecks(const Rules& rules, const State& state)
      : rules_(rules), state_(state), royal_(state.Royal(Opponent(state.mover))) {}

  bool operator()(Action action) const {
    return action.kind() == ActionKind::kMove &&
           rules_.men[state_.squares[action.from()]].attacks.Reaches(
               action.to(), royal_, state_.Occupied() ^ Bit(action.from()));
  }

 private:
  const Rules& rules_;
  const State& state_;
  Square royal_;
};

// The static exchange evaluation with odds, as `chess::ExchangeGain` is. It is very high for a move
// that may bear on a goal, so that search never prunes that for its material.
int ExchangeGain(const Rules& rules, const State& state, Action action);

// The mover cannot stand pat: it is in check, or must capture.
bool IsForced(const Rules& rules, const State& state);

// Hands the turn over. False, with the state unchanged, where a player might be glad to pass.
bool TryPass(const Rules& rules, State& state);

}  // namespace alea::fairy
