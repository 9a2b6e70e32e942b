#include "alea/core/games/fairy/play.h"

#include <algorithm>
#include <tuple>

#include "alea/core/games/fairy/judge.h"
#include "alea/core/games/fairy/movegen.h"
#include "alea/core/util/cloned.h"

namespace alea::fairy {
namespace {

void DropCrossings(State& state, const auto& is_gone) {
  Crossing* const first = state.crossings.data();
  state.crossing_count =
      static_cast<uint8_t>(std::remove_if(first, first + state.crossing_count, is_gone) - first);
}

// A piece leaves its square for good, and so loses what it could do, or suffer, only there.
Man Lift(const Rules& rules, State& state, Square square) {
  const Man man = Take(rules, state, square);
  const int owner = Index(OwnerOf(man));
  if (state.castling[owner] != 0 && RankOf(square) == RankOf(state.castling_king[owner])) {
    state.castling[owner] &= square == state.castling_king[owner] ? 0 : ~(1 << FileOf(square));
  }
  if (state.crossing_count > 0)
    DropCrossings(state, [&](Crossing crossing) { return crossing.victim == square; });
  return man;
}

void Land(const Rules& rules, State& state, Square square, Man man, int damage) {
  Put(rules, state, square, man, damage);
  if (state.crossing_count > 0)
    DropCrossings(state, [&](Crossing crossing) { return crossing.square == square; });
}

// Returns the damage that is left over if the piece is slain, and a negative number otherwise.
int Wound(const Rules& rules, State& state, Square square, int damage) {
  const int spare = damage - rules.HealthLeft(state, square);
  if (spare >= 0) {
    Lift(rules, state, square);
  } else {
    const int total = state.DamageAt(square) + damage;
    Put(rules, state, square, Take(rules, state, square), total);
  }
  return spare;
}

// The pieces that spare wounds may carry to, when the piece on `square` falls.
Set OverkillCandidates(const Rules& rules, const State& state, Square square) {
  const Man slain = state.squares[square];
  if (rules.combat != CombatRule::kWounds || rules.men[slain].is_royal) return 0;
  const int armour = rules.FiguresOf(slain).combatant.ArmourClass();
  Set candidates = 0;
  for (const Square near :
       Squares(state.Of(OwnerOf(slain)) & ~state.RoyalSet(OwnerOf(slain)) & ~Bit(square))) {
    if (std::abs(FileOf(near) - FileOf(square)) <= 1 &&
        std::abs(RankOf(near) - RankOf(square)) <= 1 &&
        rules.FiguresOf(state.squares[near]).combatant.ArmourClass() <= armour) {
      candidates |= Bit(near);
    }
  }
  return candidates;
}

[[gnu::noinline]] bool StrikeWithOverkill(const Rules& rules, State& state, Square target,
                                          int damage) {
  Set candidates = OverkillCandidates(rules, state, target);
  const auto priority = [&](Square square) {
    return std::tuple(-rules.men[state.squares[square]].worth, rules.HealthLeft(state, square),
                      rules.board.Relative(state.mover, square));
  };
  for (int spare = Wound(rules, state, target, damage); spare > 0 && candidates != 0;) {
    Square next = Lowest(candidates);
    for (const Square square : Squares(candidates)) {
      if (priority(square) < priority(next)) next = square;
    }
    candidates ^= Bit(next);
    spare = Wound(rules, state, next, spare);
  }
  return state.squares[target] == kNoMan;
}

// True if the defender is slain.
bool Strike(const Rules& rules, State& state, Action attack, int damage) {
  const Square target = DefenderSquare(state, attack);
  if (damage > rules.HealthLeft(state, target))
    return StrikeWithOverkill(rules, state, target, damage);
  if (damage > 0) return Wound(rules, state, target, damage) >= 0;
  if (rules.armies.on_miss != OnMiss::kNothing) {
    Wound(rules, state, attack.from(),
          rules.armies.on_miss == OnMiss::kAttackerDies ? kMaxHealth : 1);
  }
  return false;
}

void MovePiece(const Rules& rules, State& state, Action action, bool is_attack) {
  const int damage = action.IsPromotion() ? 0 : state.DamageAt(action.from());
  const Man man = Lift(rules, state, action.from());
  Land(rules, state, action.to(),
       action.IsPromotion() ? MakeMan(state.mover, action.Promotion()) : man, damage);
  const Rules::Mover& mover = rules.men[man];
  // A move that can be taken back is no progress.
  if (action.IsPromotion() ||
      (mover.resets_clock && !Has(mover.Quiet().Span(action.to()), action.from())))
    state.clock = 0;
  if (is_attack || action.IsPromotion() || !Has(mover.double_steps[action.from()], action.to()))
    return;
  const Set zone = rules.pawns[Index(state.mover)].en_passant_zone & ~state.Occupied();
  for (const Square crossed : Squares(rules.between[action.from()][action.to()] & zone)) {
    DropCrossings(state, [&](Crossing crossing) { return crossing.square == crossed; });
    if (state.crossing_count == kMaxCrossings) break;
    state.crossings[state.crossing_count++] = {static_cast<uint8_t>(crossed),
                                               static_cast<uint8_t>(action.to())};
  }
}

// Lifts the pieces on both of the action's squares, and sets them down again.
[[gnu::noinline]] void MovePair(const Rules& rules, State& state, Action action,
                                Landings landings) {
  const int first_damage = state.DamageAt(action.from());
  const int second_damage = state.DamageAt(action.to());
  const Man first = Lift(rules, state, action.from());
  const Man second = Lift(rules, state, action.to());
  Land(rules, state, landings.king, first, first_damage);
  Land(rules, state, landings.partner, second, second_damage);
}

void Spend(const Rules& rules, State& state, Action move) {
  if (rules.dice > 0) state.dice = rules.one_move ? Dice() : state.dice - CostOf(state, move);
}

void EndWithLoserToAct(State& state) {
  state.dice = {};
  state.crossing_count = 0;
  state.in_check = false;
}

// The two steps before White's first move in D-chess, which leave the counters alone.
[[gnu::noinline]] void ApplyPreparation(const Rules& rules, State& state, Action action) {
  if (action.kind() == ActionKind::kExchange) {
    const State before = state;
    for (const Square square : Squares(before.Occupied())) Take(rules, state, square);
    for (const Square square : Squares(before.Occupied())) {
      Put(rules, state, rules.board.Relative(Player::kBlack, square), before.squares[square] ^ 1);
    }
  }
  if (action.kind() == ActionKind::kSwap)
    MovePair(rules, state, action, {action.to(), action.from()});
  state.phase = state.phase == Phase::kChoose ? Phase::kSwap : Phase::kPlay;
  state.mover = Player::kWhite;
  state.in_check = IsRoyalAttacked(rules, state, state.mover);
}

}  // namespace

void ListOutcomes(const Rules& rules, const State& state, Action action, OutcomeList& outcomes) {
  if (action.kind() == ActionKind::kRoll) {
    outcomes.Assign(rules.roll);
    return;
  }
  if (!IsAttack(state, action)) return outcomes.SetCertain(Outcome::None());
  if (rules.combat == CombatRule::kCertain) return outcomes.SetCertain(Outcome::Damage(1));
  const Square target = DefenderSquare(state, action);
  int enough = rules.HealthLeft(state, target);
  for (const Square near : Squares(OverkillCandidates(rules, state, target))) {
    enough += rules.HealthLeft(state, near);
  }
  ListDamage(
      rules.OddsOf(state.squares[action.from()], action.from(), state.squares[target], target),
      enough, rules.armies.on_miss == OnMiss::kNothing && rules.dice == 0, outcomes);
}

ALEA_CLONED void Suppose(const Rules& rules, State& state, Action move) {
  Spend(rules, state, move);
  if (move.kind() == ActionKind::kCastle)
    return MovePair(rules, state, move, LandingsOf(rules, move));
  const bool is_attack = IsAttack(state, move);
  if (is_attack) Lift(rules, state, DefenderSquare(state, move));
  MovePiece(rules, state, move, is_attack);
}

ALEA_CLONED void Apply(const Rules& rules, State& state, Action action, Outcome outcome) {
  ++state.plies;
  if (state.phase > Phase::kTranspose) [[unlikely]]
    return ApplyPreparation(rules, state, action);
  if (action.kind() == ActionKind::kRoll) {
    state.dice = rules.rolls[outcome.Roll()];
    return;
  }
  if (action.kind() == ActionKind::kPass || action.kind() == ActionKind::kSwap) [[unlikely]] {
    // A roll that allows no move is no move.
    state.clock += state.dice.empty() ? 1 : 0;
    if (action.HasSquares()) MovePair(rules, state, action, {action.to(), action.from()});
    return EndTurn(rules, state);
  }
  ++state.clock;
  Spend(rules, state, action);
  if (outcome.IsAttack()) {
    state.clock = 0;
    const bool is_royal = action.from() == state.Royal(state.mover);
    if (Strike(rules, state, action, outcome.damage)) MovePiece(rules, state, action, true);
    if (is_royal && state.Royal(state.mover) == kNoSquare) [[unlikely]]
      return EndWithLoserToAct(state);
  } else if (action.kind() == ActionKind::kCastle) {
    MovePair(rules, state, action, LandingsOf(rules, action));
  } else {
    MovePiece(rules, state, action, false);
  }
  if (state.dice.empty() || EndsTurn(rules, state) || !HasMove(rules, state))
    return EndTurn(rules, state);
  state.in_check = IsRoyalAttacked(rules, state, state.mover);
}

void EndTurn(const Rules& rules, State& state) {
  const Player ender = state.mover;
  state.move_number += Index(ender);
  state.mover = Opponent(ender);
  state.dice = {};
  if (ender == Player::kBlack) state.phase = Phase::kPlay;
  state.in_check = IsRoyalAttacked(rules, state, state.mover);
  if (state.in_check && state.checks_left[Index(ender)] > 0) --state.checks_left[Index(ender)];
  if (state.crossing_count == 0) return;
  DropCrossings(
      state, [&](Crossing crossing) { return OwnerOf(state.squares[crossing.victim]) != ender; });
  DropUnusableCrossings(rules, state);
}

void DropUnusableCrossings(const Rules& rules, State& state) {
  if (rules.dice > 0) return;
  Set usable = 0;
  for (const Action attack : EnPassantAttacks(rules, state)) usable |= Bit(attack.to());
  DropCrossings(state, [&](Crossing crossing) { return !Has(usable, crossing.square); });
}

}  // namespace alea::fairy
