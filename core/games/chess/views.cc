#include "alea/core/games/chess/views.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/back_ranks.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/chess/pgn_play.h"
#include "alea/core/games/chess/san.h"

namespace alea::chess {
namespace {

// Engines size their move lists for chess.
constexpr int kMaxChessMoves = 218;

const GamePosition<ChessGame>& AsChess(const Position& position) {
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

}  // namespace

BoardView::Move Views::MoveOf(const Position& position, Step step) const {
  const GamePosition<ChessGame>& before = AsChess(position);
  const Action action = before.actions()[step.action];
  if (!action.HasSquares() || action.kind() == ActionKind::kSwap)
    return {before.state().move_number};
  State after = before.state();
  Apply(board_rules(), after, action, step.outcome);
  Move move = {before.state().move_number, FormatSan(before.state(), before.actions(), action),
               !step.outcome.IsAttack() ||
                   (step.outcome.damage > 0 && after.squares[action.from()].empty())};
  if (move.moved && after.checkers != 0) move.san += IsMated(board_rules(), after) ? '#' : '+';
  return move;
}

// Other programs must refuse a game that they would misread, so only an orthodox one gets a name
// that they know.
std::vector<PgnTag> Views::StartTags(const Position& start, bool plain) const {
  const Rules& rules = board_rules();
  const State& state = AsChess(start).state();
  std::vector<PgnTag> tags;
  if (!plain || !rules.IsOrthodox()) {
    tags.push_back({"Variant", fmt::format("{}+{}", kSetupNames[static_cast<size_t>(rules.setup)],
                                           kCombatNames[static_cast<size_t>(rules.combat)])});
  } else if ((state.castling & ~UsualCastlingRooks(state)) != 0 ||
             rules.setup == Setup::kChess960 || rules.setup == Setup::kDoubleChess960) {
    // The one name that both cutechess and python-chess know.
    tags.push_back({"Variant", "fischerandom"});
  }
  const std::string text = start.Text();
  const size_t extras = std::min({text.find(" damage="), text.find(" phase="), text.size()});
  if (text != kUsualStart || rules.setup != Setup::kStandard) {
    tags.insert(tags.end(), {{"SetUp", "1"}, {"FEN", text.substr(0, extras)}});
  }
  if (extras < text.size()) tags.push_back({std::string(kStateTag), text.substr(extras + 1)});
  return tags;
}

int Views::NumberedStarts() const {
  return board_rules().setup == Setup::kChess960 ? kChess960Ranks : 0;
}

std::span<const std::string_view> Views::PieceNames() const {
  return std::span(kPieceNames).first(kKing);
}

std::vector<int> Views::WhiteSurplus(const Position& position) const {
  const State& state = AsChess(position).state();
  std::vector<int> surplus;
  for (const PieceType type : std::span(kPieceTypes).first(kKing)) {
    surplus.push_back(Count(state.Of(Player::kWhite, type)) -
                      Count(state.Of(Player::kBlack, type)));
  }
  return surplus;
}

std::vector<int> Views::WhiteCounts(const Position& position) const {
  std::vector<int> counts(kKing);
  std::ranges::transform(std::span(kPieceTypes).first(kKing), counts.begin(), [&](PieceType type) {
    return Count(AsChess(position).state().Of(Player::kWhite, type));
  });
  return counts;
}

std::vector<double> Views::UsualWorths() const {
  return {kPoints.begin(), kPoints.begin() + kKing};
}

EngineView::Shown Views::Show(const Position& position, Limits limits) const {
  if (const std::optional<size_t> attack = BestKingAttack(AsChess(position))) {
    return {.kind = Kind::kKingAttack, .action = *attack};
  }
  State state = AsChess(position).state();
  // Failed attacks can pile up more checks than a move could give.
  if (state.phase == Phase::kChoose || state.phase == Phase::kSwap || Count(state.checkers) > 2 ||
      !(limits.any_army ||
        (IsChessArmy(state, Player::kWhite) && IsChessArmy(state, Player::kBlack)))) {
    return {Kind::kUnfit};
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
  if (moves == 0) return {Kind::kMated};
  if (moves > kMaxChessMoves) return {Kind::kUnfit};
  return {Kind::kPlayable, FormatFen(state)};
}

bool Views::IsReversible(const Position& position, size_t action) const {
  const State& state = AsChess(position).state();
  const Action move = AsChess(position).actions()[action];
  return move.kind() == ActionKind::kMove && state.squares[move.to()].empty() &&
         state.squares[move.from()].type() != kPawn;
}

}  // namespace alea::chess
