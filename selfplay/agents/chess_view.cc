#include "alea/selfplay/agents/chess_view.h"

#include <algorithm>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"

namespace alea::chess {
namespace {

// Engines size their move lists for chess.
constexpr int kMaxChessMoves = 218;

const GamePosition<ChessGame>& OnBoard(const Position& position) {
  return static_cast<const GamePosition<ChessGame>&>(position);
}

std::optional<size_t> BestKingAttack(const GamePosition<ChessGame>& position) {
  const Square king = position.state().King(Opponent(position.ToAct()));
  std::optional<size_t> best;
  float most = -1;
  OutcomeList outcomes;
  for (size_t i = 0; i < position.actions().size(); ++i) {
    if (!position.actions()[i].HasSquares() || position.actions()[i].to() != king) continue;
    position.Outcomes(i, outcomes);
    float damage = 0;
    for (const Branch& branch : outcomes) damage += branch.probability * branch.outcome.damage;
    if (damage > most) {
      most = damage;
      best = i;
    }
  }
  return best;
}

// Every piece beyond the usual ones must have cost a pawn.
bool IsChessArmy(const State& state, Player owner) {
  const auto extra = [&](PieceType type, int usual) {
    return std::max(0, Count(state.Of(owner, type)) - usual);
  };
  const int promoted = extra(kKnight, 2) + extra(kBishop, 2) + extra(kRook, 2) + extra(kQueen, 1);
  const Bitboard pawns = state.Of(owner, kPawn);
  return (pawns & RankBits(owner, 0)) == 0 && Count(pawns) + promoted <= 8;
}

ChessView View(const GamePosition<ChessGame>& position, EngineLimits limits) {
  if (const std::optional<size_t> attack = BestKingAttack(position)) {
    return {.kind = ChessView::Kind::kKingAttack, .action = *attack};
  }
  State state = position.state();
  // Failed attacks can pile up more checks than a move could give.
  if (state.phase == Phase::kChoose || state.phase == Phase::kSwap || Count(state.checkers) > 2 ||
      !(limits.any_army ||
        (IsChessArmy(state, Player::kWhite) && IsChessArmy(state, Player::kBlack)))) {
    return {ChessView::Kind::kUnfit};
  }
  state.phase = Phase::kPlay;
  for (const Square square : Squares(state.Occupied())) {
    const Piece piece = state.Take(square);
    state.Put(square, Piece(piece.owner(), piece.type()));
  }
  if (!limits.chess960) state.castling &= UsualCastlingRooks(state);
  const Rules chess;
  DropUnusableEnPassant(chess, state);
  const int moves = CountActions(chess, state);
  if (moves == 0) return {ChessView::Kind::kMated};
  if (moves > kMaxChessMoves) return {ChessView::Kind::kUnfit};
  return {ChessView::Kind::kPlayable, FormatFen(state)};
}

}  // namespace
}  // namespace alea::chess

namespace alea {

ChessView ViewAsChess(const Position& position, EngineLimits limits) {
  return chess::View(chess::OnBoard(position), limits);
}

bool IsReversible(const Position& position, size_t action) {
  const chess::State& state = chess::OnBoard(position).state();
  const chess::Action move = chess::OnBoard(position).actions()[action];
  return move.kind() == chess::ActionKind::kMove && state.squares[move.to()].empty() &&
         state.squares[move.from()].type() != chess::kPawn;
}

}  // namespace alea
