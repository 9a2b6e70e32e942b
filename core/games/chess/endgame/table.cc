#include "alea/core/games/chess/endgame/table.h"

#include <algorithm>

#include "alea/core/games/chess/judge.h"
#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/play.h"
#include "alea/core/util/parallel.h"

namespace alea::endgame {
namespace {

using chess::FileOf;
using chess::RankOf;
using chess::Square;
using chess::State;

constexpr int kHalfFiles = 4;
// Shecs has pawns on the first rank too.
constexpr int kPawnRanks = 7;
// Each of two men on any square, and either player to act.
constexpr uint32_t kNodesPerKing = 64 * 64 * 2;

}  // namespace

Table::Table(const chess::Rules& rules, chess::Piece man)
    : rules_(rules), man_(man), slices_(HasPawn() ? kPawnRanks * kHalfFiles : 1) {
  for (const auto& side : rules.odds) {
    for (const auto& attacker : side) {
      for (const auto& [front, behind] : attacker) turnable_ &= front.Chance(0) == behind.Chance(0);
    }
  }
  for (Square square = 0; square < 64; ++square) {
    if (FileOf(square) < kHalfFiles && (!turnable_ || RankOf(square) <= FileOf(square))) {
      king_squares_.push_back(square);
    }
  }
}

uint32_t Table::NodesPerSlice() const {
  return kNodesPerKing * (HasPawn() ? 1 : king_squares_.size());
}

Table::Place Table::Locate(const State& state) const {
  Square white = state.King(Player::kWhite);
  Square black = state.King(Player::kBlack);
  Square man = chess::Lowest(state.by_type[man_.type()]);
  const auto transform = [&](auto map) {
    for (Square* square : {&white, &black, &man}) *square = map(*square);
  };
  const auto node = [&](int high, Square low) -> uint32_t {
    return (high * 64 + low) * 2 + Index(state.mover);
  };
  if (FileOf(HasPawn() ? man : white) >= kHalfFiles) transform([](Square s) { return s ^ 7; });
  if (HasPawn()) {
    return {chess::RelativeRank(man_.owner(), man) * kHalfFiles + FileOf(man), node(white, black)};
  }
  if (turnable_ && RankOf(white) >= 4) transform([](Square s) { return s ^ 56; });
  if (turnable_ && RankOf(white) > FileOf(white)) {
    transform([](Square s) { return chess::MakeSquare(RankOf(s), FileOf(s)); });
  }
  const int king = std::ranges::find(king_squares_, white) - king_squares_.begin();
  return {0, node(king * 64 + man, black)};
}

bool Table::Arrange(Place place, State& state) const {
  const Square black = place.node / 2 % 64;
  Square white = king_squares_[place.node / kNodesPerKing];
  Square man = place.node / 128 % 64;
  if (HasPawn()) {
    white = man;
    man = chess::Relative(man_.owner(),
                          chess::MakeSquare(place.slice % kHalfFiles, place.slice / kHalfFiles));
  }
  if (white == black || man == white || man == black) return false;
  state.Put(white, {Player::kWhite, chess::kKing});
  state.Put(black, {Player::kBlack, chess::kKing});
  state.Put(man, man_);
  state.mover = static_cast<Player>(place.node % 2);
  state.FindCheckers();
  return true;
}

void Table::AddActions(const State& state, uint32_t node, const Outside& outside,
                       ClockGame& game) const {
  chess::Actions actions;
  chess::GenerateActions(rules_, state, actions);
  OutcomeList outcomes;
  for (const chess::Action action : actions) {
    outcomes.SetCertain(Outcome::None());
    if (IsAttack(state, action)) AttackOutcomes(rules_, state, action, outcomes);
    ClockGame::Reset reset = {node, node, 0, 0};
    State next;
    for (const Branch& branch : outcomes) {
      next = state;
      Apply(rules_, next, action, branch.outcome);
      if (next.clock > 0) {
        game.quiet.push_back(Locate(next).node);
      } else if (branch.shared) {
        reset.miss = Locate(next).node;
        reset.miss_chance = branch.probability;
      } else {
        const bool pawn_step = !branch.outcome.IsAttack() && !action.IsPromotion();
        reset.settled -= branch.probability * (pawn_step ? Probe(next).value : outside(next));
      }
    }
    if (next.clock == 0) game.resets.push_back(reset);
  }
}

void Table::SolveSlice(int slice, const Outside& outside, int threads) {
  ClockGame game;
  game.final_values.resize(NodesPerSlice());
  for (uint32_t node = 0; node < NodesPerSlice(); ++node) {
    if (State state; Arrange({slice, node}, state)) {
      const Verdict verdict = Judge(rules_, state);
      game.final_values[node] = ValueFor(state.mover, WhiteValue(verdict.result));
      if (!verdict.IsOver()) AddActions(state, node, outside, game);
    }
    game.quiet_starts.push_back(game.quiet.size());
  }
  slices_[slice] = endgame::Solve(game, threads);
}

void Table::Solve(const Outside& outside, int threads) {
  // A thread is started for each ply, which pays only for a large share.
  constexpr int kMostThreadsPerSlice = 8;
  if (!HasPawn()) return SolveSlice(0, outside, std::min(threads, kMostThreadsPerSlice));
  ForEachShare(kHalfFiles, threads, [&](size_t first, size_t last) {
    for (size_t file = first; file < last; ++file) {
      for (int rank = kPawnRanks - 1; rank >= 0; --rank) {
        SolveSlice(rank * kHalfFiles + file, outside, 1);
      }
    }
  });
}

ClockValues::Change Table::Probe(const State& state) const {
  const Place place = Locate(state);
  return slices_[place.slice].At(place.node, chess::kClockLimit - state.clock);
}

}  // namespace alea::endgame
