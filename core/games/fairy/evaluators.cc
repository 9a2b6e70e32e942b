#include "alea/core/games/fairy/evaluators.h"

#include <algorithm>
#include <cmath>

#include "alea/core/games/fairy/dice_turn.h"
#include "alea/core/util/portable_math.h"

namespace alea::fairy {
namespace {

// In hundredths of a pawn: how much more Black's wounds have cost than White's.
float WoundLead(const Rules& rules, const State& state) {
  float lead = 0;
  for (const Square square : Squares(rules.HasHealth() ? state.Occupied() : 0)) {
    const Man man = state.squares[square];
    if (state.DamageAt(square) == 0) continue;
    lead -=
        ValueFor(OwnerOf(man), static_cast<float>(rules.men[man].worth * state.DamageAt(square)) /
                                   static_cast<float>(rules.FiguresOf(man).health));
  }
  return IsMisere(rules) ? -lead : lead;
}

}  // namespace

float Material::WhiteValue(const State& state) const {
  int lead = 0;
  for (size_t man = 0; man < rules_.men.size(); man += 2) {
    // Only one side may have a royal piece.
    if (!rules_.men[man].is_royal)
      lead += rules_.men[man].worth * (state.counts[man] - state.counts[man + 1]);
  }
  return Tanh((static_cast<float>(IsMisere(rules_) ? -lead : lead) + WoundLead(rules_, state)) /
              1000);
}

float Classic::WhiteValue(const State& state) const {
  constexpr int kTempo = 10;
  int sum = state.mover == Player::kWhite ? kTempo : -kTempo;
  for (const Square square : Squares(state.Occupied()))
    sum += squares_[state.squares[square]][square];
  if (rules_.goals.checks > 0) sum += 700 / state.checks_left[0] - 700 / state.checks_left[1];
  const float lead = static_cast<float>(sum) + WoundLead(rules_, state);
  // The same lead is less safe when captures can fail.
  const float scale = rules_.combat == CombatRule::kCertain && rules_.dice == 0 ? 600 : 1000;
  return std::clamp(lead / std::sqrt(lead * lead + scale * scale), -0.9999f, 0.9999f);
}

float Risk::WhiteValue(const State& state) {
  const Player exposed = state.dice.empty() ? Opponent(state.mover) : state.mover;
  const uint64_t hash = state.piece_hash + Index(exposed);
  Known& known = known_[hash % kKnown];
  if (known.hash != hash) known = {hash, RiskToRoyal(rules_, state, exposed)};
  const float slain = 0.9999f * alea::WhiteValue(ResultFor(exposed, rules_.goals.mate));
  return (1 - known.risk) * material_.WhiteValue(state) + known.risk * slain;
}

}  // namespace alea::fairy
