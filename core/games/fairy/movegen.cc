#include "alea/core/games/fairy/movegen.h"

#include <algorithm>
#include <bit>

#include "alea/core/games/fairy/dice_turn.h"
#include "alea/core/games/fairy/generator.h"
#include "alea/core/games/fairy/judge.h"
#include "alea/core/util/cloned.h"

namespace alea::fairy {
namespace {

constexpr Set kEverywhere = ~Set{0};

// In Dice Chess a pawn that takes the king does not promote.
Set Promoting(const Rules& rules, const State& state, Square from, Set targets) {
  const Set promoting = targets & rules.men[state.squares[from]].promotion_zone;
  if (promoting == 0 || rules.dice == 0) [[likely]]
    return promoting;
  return promoting & ~state.RoyalSet(Opponent(state.mover));
}

template <typename List>
class ListSink {
 public:
  ListSink(const Rules& rules, const State& state, List& list)
      : rules_(rules), state_(state), list_(list) {}

  static bool IsFull() { return false; }
  void Add(Action action) {
    if (list_.size() < List::kMost) list_.push_back(action);
  }

  void AddMoves(Square from, Set targets) {
    const Set promoting = Promoting(rules_, state_, from, targets);
    for (const Square to : Squares(rules_.must_promote ? targets ^ promoting : targets))
      Add(Action(from, to));
    for (const Square to : Squares(promoting)) {
      for (const int type : Squares(rules_.pawns[Index(state_.mover)].promotions)) {
        Add(Action(from, to).PromotingTo(type));
      }
    }
  }

 private:
  const Rules& rules_;
  const State& state_;
  List& list_;
};

// With `kStopsAtOne`, it only finds out whether there is any.
template <bool kStopsAtOne>
class CountSink {
 public:
  CountSink(const Rules& rules, const State& state) : rules_(rules), state_(state) {}

  bool IsFull() const { return kStopsAtOne && count_ > 0; }
  int count() const { return count_; }
  void Add(Action /*action*/) { ++count_; }

  void AddMoves(Square from, Set targets) {
    count_ += Count(targets);
    if (const Set promoting = Promoting(rules_, state_, from, targets); promoting != 0) {
      const int choices = std::popcount(rules_.pawns[Index(state_.mover)].promotions);
      count_ += Count(promoting) * (choices - (rules_.must_promote ? 1 : 0));
    }
  }

 private:
  const Rules& rules_;
  const State& state_;
  int count_ = 0;
};

bool MustBeSafe(const Rules& rules, const State& state) {
  return rules.check != CheckRule::kIgnore && state.Royal(state.mover) != kNoSquare;
}

// The moves onto `wanted` that the rule of check allows. Castling counts as a move to everywhere.
template <typename Sink>
void AddMoves(const Rules& rules, const State& state, Set wanted, Sink& sink) {
  Generator generator(rules, state, rules.dice > 0 ? state.dice.Shown() : kAllTypes, sink);
  if (wanted == kEverywhere) generator.AddCastling();
  if (!MustBeSafe(rules, state)) return generator.AddAnyMoves(wanted);
  if (rules.IsOrthodox() && (!state.in_check || rules.check == CheckRule::kRespond)) {
    return generator.AddSafeMoves(wanted);
  }
  if (!rules.IsOrthodox() && IsMated(rules, state)) return generator.AddAnyMoves(wanted);
  const Set enemy_royal = state.RoyalSet(Opponent(state.mover));
  CountSink<true> royal_moves(rules, state);
  if (state.in_check && rules.check == CheckRule::kMoveKing) {
    Generator(rules, state, kAllTypes, royal_moves).AddSafeRoyalMoves(~enemy_royal);
  }
  royal_moves.count() > 0 ? generator.AddSafeRoyalMoves(wanted & ~enemy_royal)
                          : generator.AddSafeMoves(wanted & ~enemy_royal);
  if ((wanted & enemy_royal) == 0) return;
  const Square target = Lowest(enemy_royal);
  for (const Square from : Squares(AttackersOf(rules, state, target, state.mover,
                                               state.Of(state.mover), state.Occupied()))) {
    sink.AddMoves(from, enemy_royal);
  }
}

void ListMoves(const Rules& rules, const State& state, Set wanted, Actions& moves) {
  moves.clear();
  ListSink sink(rules, state, moves);
  AddMoves(rules, state, wanted, sink);
  if (rules.may_check) return;
  const auto gives_check = [&](Action move) {
    State next = state;
    Suppose(rules, next, move);
    return IsRoyalAttacked(rules, next, Opponent(state.mover));
  };
  moves.resize(std::remove_if(moves.begin(), moves.end(), gives_check) - moves.begin());
}

// Two unlike pieces of the first rank. One that is bound to a colour of square must keep it.
void AddSwaps(const Rules& rules, const State& state, Actions& actions) {
  const Set rank = state.Of(state.mover) & rules.board.Rank(state.mover, 0);
  ListSink sink(rules, state, actions);
  for (const Square left : Squares(rank)) {
    for (const Square right : Squares(rank & ~(Bit(left + 1) - 1))) {
      const Man a = state.squares[left];
      const Man b = state.squares[right];
      const bool bound = rules.men[a].is_colourbound || rules.men[b].is_colourbound;
      if (a == b || (bound && (right - left) % 2 == 1)) continue;
      State next = state;
      Take(rules, next, left);
      Put(rules, next, left, Take(rules, next, right));
      Put(rules, next, right, a);
      const auto exposes = [&](Player owner) { return IsRoyalAttacked(rules, next, owner); };
      if (std::ranges::none_of(kColours, exposes)) sink.Add(Action(left, right, ActionKind::kSwap));
    }
  }
}

bool MayPass(const Rules& rules, const State& state, const Actions& moves) {
  if (rules.dice > 0 && moves.empty()) return true;
  if (rules.passing == Passing::kNever || (state.in_check && MustBeSafe(rules, state)))
    return false;
  return moves.empty() ||
         (rules.passing == Passing::kAlways && !(rules.must_capture && IsAttack(state, moves[0])));
}

// A player whom no roll would let move just passes, unless stalemate decides the game.
bool IsStuck(const Rules& rules, const State& before_roll) {
  if (rules.goals.stalemate == Worth::kDraw || rules.passing != Passing::kNever) return false;
  State state = before_roll;
  for (int type = 0; type < rules.types(); ++type) state.dice = state.dice + Dice::One(type);
  return !HasMove(rules, state);
}

// Then its actions are just the moves that the rule of check allows.
bool IsPlain(const Rules& rules, const State& state) {
  return rules.dice == 0 && rules.may_check && !rules.must_capture &&
         rules.passing == Passing::kNever && state.phase == Phase::kPlay;
}

}  // namespace

ALEA_CLONED void GenerateMoves(const Rules& rules, const State& state, Actions& moves) {
  if (rules.must_capture) {
    ListMoves(rules, state, state.Of(Opponent(state.mover)), moves);
    if (!moves.empty()) return;
  }
  ListMoves(rules, state, kEverywhere, moves);
}

ALEA_CLONED bool HasMove(const Rules& rules, const State& state) {
  if (!rules.may_check) {
    Actions moves;
    GenerateMoves(rules, state, moves);
    return !moves.empty();
  }
  CountSink<true> sink(rules, state);
  AddMoves(rules, state, kEverywhere, sink);
  return sink.count() > 0;
}

void GenerateActions(const Rules& rules, const State& state, Actions& actions) {
  actions.clear();
  if (GoalVerdict(rules, state).IsOver()) return;
  if (state.phase == Phase::kChoose) {
    actions.push_back(Action(ActionKind::kKeep));
    actions.push_back(Action(ActionKind::kExchange));
  } else if (state.phase == Phase::kSwap) {
    actions.push_back(Action(ActionKind::kPass));
  } else if (rules.IsBeforeRoll(state)) {
    if (!IsStuck(rules, state)) actions.push_back(Action(ActionKind::kRoll));
  } else {
    GenerateMoves(rules, state, actions);
    if (state.dice.size() > 1 && !rules.one_move) KeepBeginningsOfTurns(rules, state, actions);
    if (MayPass(rules, state, actions))
      ListSink(rules, state, actions).Add(Action(ActionKind::kPass));
  }
  const bool may_swap = state.phase == Phase::kSwap || state.phase == Phase::kTranspose;
  if (may_swap && state.dice.empty()) AddSwaps(rules, state, actions);
}

ALEA_CLONED int CountActions(const Rules& rules, const State& state) {
  if (!IsPlain(rules, state)) {
    Actions actions;
    GenerateActions(rules, state, actions);
    return static_cast<int>(actions.size());
  }
  if (GoalVerdict(rules, state).IsOver()) return 0;
  CountSink<false> sink(rules, state);
  AddMoves(rules, state, kEverywhere, sink);
  return std::min(sink.count(), kMaxFairyActions);
}

ALEA_CLONED void GenerateAttacks(const Rules& rules, const State& state, Actions& actions) {
  if (!IsPlain(rules, state)) return GenerateActions(rules, state, actions);
  ListMoves(rules, state, state.Of(Opponent(state.mover)), actions);
}

[[gnu::noinline]] bool HasSafeMove(const Rules& rules, const State& state) {
  if (state.Royal(state.mover) == kNoSquare) return HasMove(rules, state);
  CountSink<true> sink(rules, state);
  Generator(rules, state, kAllTypes, sink).AddSafeMoves(~state.RoyalSet(Opponent(state.mover)));
  return sink.count() > 0;
}

bool IsMated(const Rules& rules, const State& state) {
  return state.in_check && MustBeSafe(rules, state) && !HasSafeMove(rules, state);
}

[[gnu::noinline]] FixedList<Action, 64> EnPassantAttacks(const Rules& rules, const State& state) {
  FixedList<Action, 64> attacks;
  ListSink sink(rules, state, attacks);
  const bool safely = MustBeSafe(rules, state) && (rules.IsOrthodox() || !IsMated(rules, state));
  Generator(rules, state, kAllTypes, sink).AddEnPassant(kEverywhere, safely);
  return attacks;
}

}  // namespace alea::fairy
