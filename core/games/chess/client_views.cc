#include "alea/core/games/chess/client_views.h"

#include <fmt/format.h>

#include "alea/core/game/game_position.h"
#include "alea/core/games/chess/chess_game.h"
#include "alea/core/games/combat/picture.h"

namespace alea::chess {
namespace {

// The squares, and then each underpromotion on each file.
constexpr int kTargets = 64 + indices::kCastleSlot - indices::kUnderpromotionSlot;

}  // namespace

Scene ClientViews::SceneOf(const Position& position) const {
  const auto& own = static_cast<const GamePosition<ChessGame>&>(position);
  const Rules& rules = own.game().rules();
  const State& state = own.state();
  Scene scene = {8, 8};
  for (const Square square : Squares(state.Occupied())) {
    const Piece piece = state.squares[square];
    const std::string_view name = kPieceNames[piece.type()];
    const int health = rules.HasHealth() ? rules.HealthLeft(piece) : 0;
    scene.things.push_back({square, PieceOf(piece.owner()), SymbolOf(name, piece.Letter()),
                            std::string(name), health, health + piece.damage()});
  }
  if (state.checkers != 0 && !position.Judge().IsOver()) scene.notes.emplace_back("Check");
  return scene;
}

Gesture ClientViews::GestureOf(const Position& position, size_t action) const {
  const auto& own = static_cast<const GamePosition<ChessGame>&>(position);
  const Action move = own.actions()[action];
  if (!move.HasSquares()) return {.label = position.ActionText(action)};
  if (move.kind() == ActionKind::kCastle) {
    const bool by_landing =
        own.game().rules().setup == Setup::kStandard && CastledKing(move) != move.from();
    return {move.from(), by_landing ? CastledKing(move) : move.to(), "castle"};
  }
  if (move.IsPromotion()) {
    return {move.from(), move.to(), fmt::format("promote to {}", kPieceNames[move.Promotion()])};
  }
  return {move.from(), move.to(), move.kind() == ActionKind::kSwap ? "swap" : ""};
}

ActionSpace::Shape ClientViews::ActionShape() const {
  return {64, kTargets, 64 * kTargets + indices::kSlotsOfVersion1 - indices::kCastleSlot};
}

void ClientViews::NumberActions(std::span<const uint16_t> /*features*/,
                                std::span<const PolicyKey> keys, int* numbers) const {
  for (const PolicyKey key : keys) {
    if (key.slot >= indices::kCastleSlot) [[unlikely]] {
      *numbers++ = 64 * kTargets + key.slot - indices::kCastleSlot;
      continue;
    }
    const int origin = (key.second_slot - indices::kOriginSlot) & 63;
    const int past_squares = key.slot - indices::kUnderpromotionSlot;
    *numbers++ = origin * kTargets + (past_squares < 0 ? key.slot & 63 : 64 + past_squares);
  }
}

}  // namespace alea::chess
