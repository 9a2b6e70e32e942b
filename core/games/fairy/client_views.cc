#include "alea/core/games/fairy/client_views.h"

#include <fmt/format.h>

#include "alea/core/game/game_position.h"
#include "alea/core/games/combat/picture.h"
#include "alea/core/games/fairy/fairy_game.h"

namespace alea::fairy {
namespace {

int CellOf(const Board& board, Square square) {
  return RankOf(square) * board.files + FileOf(square);
}

}  // namespace

ClientViews::ClientViews(const Rules& rules, const Indices& indices)
    : at_(indices), targets_(indices.cells), target_of_(indices.origin_slot) {
  for (int slot = 0; slot < at_.promotion_slot; ++slot) target_of_[slot] = slot % at_.cells;
  for (const Player mover : kColours) {
    const PawnSpec& pawns = rules.pawns[Index(mover)];
    for (const int type : Squares(pawns.promotions)) {
      for (const Square square : Squares(pawns.promotion_zone)) {
        const int cell = at_.cell_of[Index(mover)][square];
        int& target = target_of_[at_.promotion_slot + type * at_.cells + cell];
        if (target == 0) target = targets_++;
      }
    }
  }
}

Scene ClientViews::SceneOf(const Position& position) const {
  const auto& own = static_cast<const GamePosition<FairyGame>&>(position);
  const Rules& rules = own.game().rules();
  const State& state = own.state();
  Scene scene = {rules.board.files, rules.board.ranks};
  for (const Square square : Squares(state.Occupied())) {
    const Man man = state.squares[square];
    const PieceSpec& piece = rules.pieces[TypeOf(man)];
    const int health = rules.HasHealth() ? rules.HealthLeft(state, square) : 0;
    scene.things.push_back({CellOf(rules.board, square), PieceOf(OwnerOf(man)),
                            SymbolOf(piece.name, piece.letter), piece.name, health,
                            health + state.DamageAt(square)});
  }
  if (state.in_check && rules.dice == 0 && !position.Judge().IsOver()) {
    scene.notes.emplace_back("Check");
  }
  for (std::string& note : Notes(rules, state)) scene.notes.push_back(std::move(note));
  return scene;
}

Gesture ClientViews::GestureOf(const Position& position, size_t action) const {
  const auto& own = static_cast<const GamePosition<FairyGame>&>(position);
  const Rules& rules = own.game().rules();
  const Action move = own.actions()[action];
  if (!move.HasSquares()) return {.label = position.ActionText(action)};
  Gesture gesture = {CellOf(rules.board, move.from()),
                     CellOf(rules.board, WrittenTarget(rules, own.state(), move))};
  if (move.kind() == ActionKind::kCastle) gesture.label = "castle";
  if (move.kind() == ActionKind::kSwap) gesture.label = "swap";
  if (move.IsPromotion()) gesture.label = "promote to " + rules.pieces[move.Promotion()].name;
  return gesture;
}

ActionSpace::Shape ClientViews::ActionShape() const {
  return {at_.cells, targets_, at_.cells * targets_ + at_.encoding.slots - at_.other_slot};
}

void ClientViews::NumberActions(std::span<const uint16_t> /*features*/,
                                std::span<const PolicyKey> keys, int* numbers) const {
  for (const PolicyKey key : keys) {
    *numbers++ = key.slot < at_.origin_slot
                     ? key.second_slot % at_.cells * targets_ + target_of_[key.slot]
                     : at_.cells * targets_ + key.slot - at_.other_slot;
  }
}

}  // namespace alea::fairy
