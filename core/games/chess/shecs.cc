#include "alea/core/games/chess/shecs.h"

#include <algorithm>
#include <utility>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/play.h"

namespace alea::chess {
namespace {

constexpr Square kKingSquare = MakeSquare(4, 0);

// White's piece and Black's, for one pair of squares.
using Pair = std::pair<PieceType, PieceType>;

Pair DrawFromBag(Fraction difficulty, Rng& rng) {
  constexpr std::array<PieceType, 11> kBag = {kPawn,   kPawn,   kPawn, kPawn, kKnight, kKnight,
                                              kBishop, kBishop, kRook, kRook, kQueen};
  std::array<PieceType, 3> drawn{};
  for (PieceType& type : drawn) type = kBag[rng.Below(kBag.size())];
  const auto [worst, best] = std::ranges::minmax(drawn);
  const bool black_gets_best = rng.Below(difficulty.denominator()) < difficulty.numerator();
  return black_gets_best ? Pair(worst, best) : Pair(best, worst);
}

PieceType NearestInPoints(double strength, Rng& rng) {
  const double points = kPoints[kQueen] * strength * rng.Uniform();
  if (2 * points < kPoints[kPawn] + kPoints[kKnight]) return kPawn;
  if (2 * points < kPoints[kBishop] + kPoints[kRook]) return rng.Below(2) == 0 ? kKnight : kBishop;
  return 2 * points < kPoints[kRook] + kPoints[kQueen] ? kRook : kQueen;
}

Pair DrawNearest(Fraction difficulty, Rng& rng) {
  const PieceType white = NearestInPoints(1 - difficulty.ToDouble(), rng);
  return {white, NearestInPoints(difficulty.ToDouble(), rng)};
}

State DrawArmies(const Rules& rules, Fraction difficulty, Rng& rng) {
  State state;
  for (Square square = 0; square < 16; ++square) {
    const auto [white, black] = square == kKingSquare          ? Pair(kKing, kKing)
                                : rules.setup == Setup::kShecs ? DrawFromBag(difficulty, rng)
                                                               : DrawNearest(difficulty, rng);
    state.Put(square, Piece(Player::kWhite, white));
    state.Put(Relative(Player::kBlack, square), Piece(Player::kBlack, black));
  }
  return state;
}

// Only an attack can give check through two full ranks.
bool CanMateAtOnce(const Rules& rules, const State& state) {
  Actions actions;
  GenerateActions(rules, state, actions);
  OutcomeList outcomes;
  for (const Action action : actions) {
    if (!IsAttack(state, action)) continue;
    AttackOutcomes(rules, state, action, outcomes);
    for (const Branch& branch : outcomes) {
      State next = state;
      Apply(rules, next, action, branch.outcome);
      if (IsMated(rules, next)) return true;
    }
  }
  return false;
}

}  // namespace

StartSampler ReadShecs(Settings& settings) {
  const Fraction difficulty =
      settings.Exact("setup.difficulty", Fraction(1, 2), Fraction(), Fraction(1));
  const bool redraw_mates = settings.Bool("setup.redraw_mates", false);
  return [difficulty, redraw_mates](const Rules& rules, Rng& rng) {
    State state = DrawArmies(rules, difficulty, rng);
    while (redraw_mates && CanMateAtOnce(rules, state)) state = DrawArmies(rules, difficulty, rng);
    return state;
  };
}

}  // namespace alea::chess
