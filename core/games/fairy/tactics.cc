#include "alea/core/games/fairy/tactics.h"

#include <algorithm>

#include "alea/core/games/fairy/movegen.h"
#include "alea/core/games/fairy/play.h"
#include "alea/core/util/cloned.h"

namespace alea::fairy {
namespace {

constexpr int kDecisiveGain = 3000;

int WorthOf(const Rules& rules, Man man) {
  return rules.men[man].is_royal ? kDecisiveGain : rules.men[man].worth;
}

// Its `harm` is the material that it can be expected to win, less what a miss may cost.
Blow BlowOf(const Rules& rules, const State& state, Square from, Man defender, Square target,
            int damage) {
  const auto worth = static_cast<float>(WorthOf(rules, defender));
  if (rules.combat == CombatRule::kCertain) return {1, worth};
  const Man attacker = state.squares[from];
  const DamageOdds& odds = rules.OddsOf(attacker, from, defender, target);
  Blow blow = Blow::Of(odds, rules.FiguresOf(defender).health - damage, damage);
  blow.harm *= worth;
  if (rules.armies.on_miss != OnMiss::kNothing) {
    blow.harm -= static_cast<float>(WorthOf(rules, attacker)) *
                 ShareLostByMissing(rules.armies.on_miss, odds, rules.FiguresOf(attacker).health);
  }
  return blow;
}

// What the enemy can expect from attacking `defender`, who has just arrived on `target`.
float AnswerGain(const Rules& rules, const State& state, Man defender, int damage, Square target,
                 Set occupied) {
  constexpr int kMostBlows = 8;
  Blow blows[kMostBlows];
  int count = 0;
  while (count < kMostBlows) {
    const Player side = Opponent(OwnerOf(defender));
    Square cheapest = kNoSquare;
    for (const Square from :
         Squares(AttackersOf(rules, state, target, side, state.Of(side) & occupied, occupied))) {
      if (cheapest == kNoSquare ||
          WorthOf(rules, state.squares[from]) < WorthOf(rules, state.squares[cheapest]))
        cheapest = from;
    }
    if (cheapest == kNoSquare) break;
    blows[count++] = BlowOf(rules, state, cheapest, defender, target, damage);
    if (rules.men[defender].is_royal) break;
    occupied ^= Bit(cheapest);
    defender = state.squares[cheapest];
    damage = state.DamageAt(cheapest);
  }
  float gain = 0;
  while (count-- > 0) gain = std::max(0.0f, blows[count].harm - blows[count].slaying_chance * gain);
  return gain;
}

bool MayBearOnGoal(const Rules& rules, const State& state, Action move) {
  const Goals& goals = rules.goals;
  if (Arrives(rules, state, move) || (goals.checks > 0 && DirectChecks(rules, state)(move)))
    return true;
  if (!IsAttack(state, move)) return false;
  const Man victim = state.squares[DefenderSquare(state, move)];
  const int left =
      goals.extinction.of_all ? Count(state.Of(OwnerOf(victim))) : state.counts[victim];
  return (goals.extinction.of_all || HasType(goals.extinction.types, TypeOf(victim))) &&
         left <= goals.extinction.left + 1;
}

}  // namespace

ALEA_CLONED int ExchangeGain(const Rules& rules, const State& state, Action action) {
  if (!action.IsPieceMove()) return 0;
  if (rules.must_capture || IsMisere(rules) ||
      (rules.goals.HasMoreThanMate() && MayBearOnGoal(rules, state, action))) {
    return kDecisiveGain;
  }
  Man man = state.squares[action.from()];
  Set occupied = state.Occupied() & ~Bit(action.from()) & ~Bit(action.to());
  Blow blow = {1, 0};
  if (IsAttack(state, action)) {
    const Square target = DefenderSquare(state, action);
    blow =
        BlowOf(rules, state, action.from(), state.squares[target], target, state.DamageAt(target));
    if (rules.men[state.squares[target]].is_royal) return static_cast<int>(blow.harm);
    occupied &= ~Bit(target);
  }
  float on_arrival = 0;
  if (action.IsPromotion()) {
    on_arrival -= static_cast<float>(WorthOf(rules, man));
    man = MakeMan(state.mover, action.Promotion());
    on_arrival += static_cast<float>(WorthOf(rules, man));
  }
  // An answer needs its die, and the piece may move on before that.
  if (rules.dice == 0) {
    on_arrival -=
        AnswerGain(rules, state, man, action.IsPromotion() ? 0 : state.DamageAt(action.from()),
                   action.to(), occupied);
  }
  return static_cast<int>(blow.harm + blow.slaying_chance * on_arrival);
}

bool IsForced(const Rules& rules, const State& state) {
  if (state.in_check && rules.check != CheckRule::kIgnore) return true;
  if (!rules.must_capture || rules.dice > 0 || state.phase != Phase::kPlay) return false;
  Actions moves;
  GenerateMoves(rules, state, moves);
  return !moves.empty() && IsAttack(state, moves[0]);
}

bool TryPass(const Rules& rules, State& state) {
  if (rules.dice > 0 || rules.must_capture || IsMisere(rules) ||
      rules.goals.stalemate != Worth::kDraw || state.phase != Phase::kPlay) {
    return false;
  }
  int officers = 0;
  for (size_t man = MakeMan(state.mover, 0); man < rules.men.size(); man += 2) {
    officers += rules.men[man].is_royal || rules.men[man].resets_clock ? 0 : state.counts[man];
  }
  if (officers == 0) return false;
  // Nothing before a pass can be repeated after it.
  state.clock = 0;
  EndTurn(rules, state);
  return true;
}

}  // namespace alea::fairy
