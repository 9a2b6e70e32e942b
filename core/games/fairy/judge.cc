#include "alea/core/games/fairy/judge.h"

#include <algorithm>
#include <bit>

#include "alea/core/games/fairy/movegen.h"
#include "alea/core/games/fairy/play.h"

namespace alea::fairy {
namespace {

Verdict ExtinctionVerdict(const Goals::Extinction& goal, const State& state) {
  for (const Player owner : {Opponent(state.mover), state.mover}) {
    const int needed = goal.opponent_left + (goal.allows_answer && owner == state.mover ? 1 : 0);
    bool befalls = goal.of_all && Count(state.Of(owner)) <= goal.left &&
                   Count(state.Of(Opponent(owner))) >= needed;
    for (const int type : Squares(goal.types)) {
      befalls = befalls || (state.counts[MakeMan(owner, type)] <= goal.left &&
                            state.counts[MakeMan(Opponent(owner), type)] >= needed);
    }
    if (befalls) return {ResultFor(owner, goal.worth), "extinction"};
  }
  return {};
}

bool HasReached(const Goals::Reach& goal, const State& state, Player owner) {
  int count = 0;
  for (const Square square : Squares(goal.zones[Index(owner)] & state.Of(owner))) {
    count += HasType(goal.types, TypeOf(state.squares[square])) ? 1 : 0;
  }
  return count >= goal.count;
}

[[gnu::noinline]] bool CanReach(const Rules& rules, const State& state) {
  if (rules.dice > 0) return true;
  Actions moves;
  GenerateMoves(rules, state, moves);
  return std::ranges::any_of(moves, [&](Action move) {
    State next = state;
    Suppose(rules, next, move);
    return HasReached(rules.goals.reach, next, state.mover);
  });
}

// Where the other side may answer, a piece must still be there after that. A royal piece cannot be
// driven off, so there the answer is Black's, to draw by arriving too.
Verdict ReachVerdict(const Rules& rules, const State& state) {
  constexpr const char* kReason = "reached";
  const Goals::Reach& goal = rules.goals.reach;
  const Player waiting = Opponent(state.mover);
  const bool mover_is_there = HasReached(goal, state, state.mover);
  const bool other_is_there = HasReached(goal, state, waiting);
  if (!mover_is_there && !other_is_there) return {};
  if (!goal.allows_answer) return {WinFor(other_is_there ? waiting : state.mover), kReason};
  if (!state.dice.empty()) return {};
  const bool is_race =
      std::has_single_bit(goal.types) && rules.pieces[std::countr_zero(goal.types)].is_royal;
  if (mover_is_there) {
    const bool level = is_race && other_is_there && state.mover == Player::kWhite;
    return {level ? Result::kDraw : WinFor(state.mover), kReason};
  }
  if (!is_race || (state.mover == Player::kBlack && !state.in_check && CanReach(rules, state)))
    return {};
  return {WinFor(waiting), kReason};
}

bool LacksMaterial(const Rules& rules, const State& state) {
  const Set men =
      state.Occupied() ^ state.RoyalSet(Player::kWhite) ^ state.RoyalSet(Player::kBlack);
  if (men == 0) return true;
  if (!rules.IsOrthodox() || HasSeveral(men)) return false;
  static const std::array<std::vector<Leg>, 2> minor = {ParseBetza("N"), ParseBetza("B")};
  const PieceSpec& piece = rules.pieces[TypeOf(state.squares[Lowest(men)])];
  return !piece.promotes && std::min(rules.board.files, rules.board.ranks) > 2 &&
         std::ranges::count(minor, piece.legs) > 0;
}

bool HasAction(const Rules& rules, const State& state) {
  if (rules.dice > 0 && (rules.goals.stalemate == Worth::kDraw || !state.dice.empty())) return true;
  return HasMove(rules, state) || CountActions(rules, state) > 0;
}

}  // namespace

Verdict OtherGoalsVerdict(const Rules& rules, const State& state) {
  const Goals& goals = rules.goals;
  if (goals.extinction.IsOn()) {
    if (const Verdict verdict = ExtinctionVerdict(goals.extinction, state); verdict.IsOver())
      return verdict;
  }
  if (goals.reach.IsOn()) {
    if (const Verdict verdict = ReachVerdict(rules, state); verdict.IsOver()) return verdict;
  }
  for (const Player owner : kColours) {
    if (goals.checks > 0 && state.checks_left[Index(owner)] == 0) return {WinFor(owner), "checks"};
  }
  return {};
}

bool EndsTurn(const Rules& rules, const State& state) {
  if (!rules.goals.HasMoreThanMate()) return GoalVerdict(rules, state).IsOver();
  State ended = state;
  ended.mover = Opponent(state.mover);
  ended.dice = {};
  return GoalVerdict(rules, ended).IsOver() || GoalVerdict(rules, state).IsOver();
}

Verdict Judge(const Rules& rules, const State& state) {
  if (const Verdict verdict = GoalVerdict(rules, state); verdict.IsOver()) return verdict;
  const Goals& goals = rules.goals;
  if (!HasAction(rules, state)) {
    return state.in_check && rules.IsOrthodox()
               ? Verdict{ResultFor(state.mover, goals.mate), "checkmate"}
               : Verdict{ResultFor(state.mover, goals.stalemate), "stalemate"};
  }
  if (rules.has_dead_positions && LacksMaterial(rules, state)) return {Result::kDraw, "material"};
  if (goals.clock_plies > 0 && state.clock >= goals.clock_plies) {
    return {ResultFor(state.mover, goals.clock), "clock"};
  }
  return state.plies >= rules.max_plies ? kDrawByLength : Verdict{};
}

}  // namespace alea::fairy
