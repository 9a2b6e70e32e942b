#include "alea/core/games/chess/notation.h"

#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/san.h"
#include "alea/core/util/text.h"

namespace alea::chess {
namespace {

// Only then can the king's two steps not be taken for another move.
bool IsUsualCastling(Action action) {
  return action.kind() == ActionKind::kCastle && FileOf(action.from()) == 4 &&
         Has(kFileA | kFileH, action.to());
}

std::string SquareNames(Square from, Square to) {
  const auto letter = [](char first, int number) { return static_cast<char>(first + number); };
  return {letter('a', FileOf(from)), letter('1', RankOf(from)), letter('a', FileOf(to)),
          letter('1', RankOf(to))};
}

}  // namespace

std::string FormatAction(const Rules& rules, Action action) {
  if (action.kind() == ActionKind::kKeep) return "keep";
  if (action.kind() == ActionKind::kExchange) return "exchange";
  if (action.kind() == ActionKind::kPass) return "pass";
  const bool two_steps = rules.setup == Setup::kStandard && IsUsualCastling(action);
  std::string text = SquareNames(action.from(), two_steps ? CastledKing(action) : action.to());
  if (action.IsPromotion()) text += kPieceLetters[action.Promotion()];
  return action.kind() == ActionKind::kSwap ? "swap:" + text : text;
}

std::optional<Action> ParseOtherSpelling(const Rules& rules, const State& state,
                                         std::string_view text) {
  const std::string lower = Lower(text);
  Actions actions;
  GenerateActions(rules, state, actions);
  for (const Action action : actions) {
    const Square from = action.from();
    if ((action.kind() == ActionKind::kCastle && lower == SquareNames(from, action.to())) ||
        (IsUsualCastling(action) && lower == SquareNames(from, CastledKing(action))) ||
        (action.kind() == ActionKind::kSwap && lower == "swap:" + SquareNames(action.to(), from))) {
      return action;
    }
  }
  return ParseSan(state, actions, text);
}

}  // namespace alea::chess
