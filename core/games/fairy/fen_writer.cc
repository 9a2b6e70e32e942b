#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/special_rights.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

std::string FormatPlacement(const Rules& rules, const State& state) {
  std::string text;
  for (int rank = rules.board.ranks - 1; rank >= 0; --rank) {
    int gap = 0;
    const auto close_gap = [&] { text += gap > 0 ? std::to_string(std::exchange(gap, 0)) : ""; };
    for (int file = 0; file < rules.board.files; ++file) {
      const Man man = state.squares[MakeSquare(file, rank)];
      gap += man == kNoMan ? 1 : 0;
      if (man == kNoMan) continue;
      close_gap();
      text += rules.Letter(man);
    }
    close_gap();
    if (rank > 0) text += '/';
  }
  return text;
}

}  // namespace

std::string FormatDice(const Rules& rules, Dice dice) {
  std::string letters;
  for (int type = 0; type < rules.types(); ++type) {
    letters.append(dice.Of(type), rules.Letter(MakeMan(Player::kWhite, type)));
  }
  return letters;
}

std::string FormatFen(const Rules& rules, const State& state) {
  std::string text = fmt::format("{} {} {} {}", FormatPlacement(rules, state), Name(state.mover)[0],
                                 FormatCastling(rules, state), FormatCrossings(rules, state));
  if (rules.goals.checks > 0)
    text += fmt::format(" {}+{}", state.checks_left[0], state.checks_left[1]);
  text += fmt::format(" {} {}", std::min(state.clock, kMaxCounter),
                      std::min(state.move_number, kMaxCounter));
  if (rules.dice > 0) {
    const std::string dice = state.dice.empty() ? "-" : FormatDice(rules, state.dice);
    text += ' ' + (state.mover == Player::kWhite ? dice : Lower(dice));
  }
  std::string_view separator = " damage=";
  for (const Square square : Squares(state.Occupied())) {
    if (const int damage = state.DamageAt(square); damage > 0) {
      text += fmt::format("{}{}:{}", std::exchange(separator, ","), SquareName(square), damage);
    }
  }
  if (state.phase != Phase::kPlay)
    text += fmt::format(" phase={}", kPhaseNames[static_cast<int>(state.phase)]);
  return text;
}

}  // namespace alea::fairy
