#include "alea/core/games/fairy/notation.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "alea/core/games/chess/san.h"
#include "alea/core/games/combat/picture.h"
#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/movegen.h"
#include "alea/core/games/fairy/pieces.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

std::string SquareNames(Square from, Square to) { return SquareName(from) + SquareName(to); }

// Where castling is written with the king's landing, and that is not also a plain move.
bool CastlesByLanding(const Rules& rules, const State& state, Action castle) {
  const Square landing = LandingsOf(rules, castle).king;
  return rules.setup == Setup::kStandard && landing != castle.from() &&
         (landing == castle.to() || !rules.men[state.squares[castle.from()]].Quiet().Reaches(
                                        castle.from(), landing, state.Occupied()));
}

// Its moves go without a letter.
bool IsPawn(const Rules& rules, Man man) { return rules.pieces[TypeOf(man)].letter == 'p'; }

char Capital(const Rules& rules, int type) { return rules.Letter(MakeMan(Player::kWhite, type)); }

// As much of the origin as tells the move from its rivals.
std::string Origin(const Rules& rules, const State& state, std::span<const Action> legal,
                   Action move) {
  bool has_rival = false;
  bool on_file = false;
  bool on_rank = false;
  for (const Action other : legal) {
    if (!other.IsPieceMove() || other.to() != move.to() || other.from() == move.from() ||
        state.squares[other.from()] != state.squares[move.from()]) {
      continue;
    }
    has_rival = true;
    on_file = on_file || FileOf(other.from()) == FileOf(move.from());
    on_rank = on_rank || RankOf(other.from()) == RankOf(move.from());
  }
  const bool is_pawn = IsPawn(rules, state.squares[move.from()]);
  std::string name = SquareName(move.from());
  if (!has_rival && !(is_pawn && IsAttack(state, move))) return "";
  if (!on_file) return name.substr(0, 1);
  // A rank alone would be taken for a move's number.
  return on_rank || is_pawn ? name : name.substr(1);
}

std::string WithoutSigns(std::string san) {
  std::erase_if(
      san, [](char c) { return std::string_view(":-=/()+").find(c) != std::string_view::npos; });
  return san;
}

// People give more of the origin than is needed, and leave out the x.
bool IsSanOf(const Rules& rules, const State& state, Action move, std::string_view typed) {
  if (move.kind() == ActionKind::kCastle) {
    return typed.find_first_not_of("Oo0") == typed.npos &&
           typed.size() == (move.to() > move.from() ? 2U : 3U);
  }
  const Man man = state.squares[move.from()];
  const std::string letter(1, Capital(rules, TypeOf(man)));
  if (typed.starts_with(letter)) {
    typed.remove_prefix(1);
  } else if (!IsPawn(rules, man)) {
    return false;
  }
  const std::string rest = Lower(typed);
  std::string end = SquareName(move.to());
  if (move.IsPromotion()) end += rules.pieces[move.Promotion()].letter;
  if (!rest.ends_with(end) || (!typed.empty() && typed[0] >= 'A' && typed[0] <= 'Z')) return false;
  std::string_view origin = std::string_view(rest).substr(0, rest.size() - end.size());
  if (origin.ends_with('x')) origin.remove_suffix(1);
  const std::string from = SquareName(move.from());
  if (origin.empty()) return !IsPawn(rules, man) || !IsAttack(state, move);
  return origin == from || origin == from.substr(0, 1) || origin == from.substr(1);
}

}  // namespace

Square WrittenTarget(const Rules& rules, const State& state, Action action) {
  const bool by_landing =
      action.kind() == ActionKind::kCastle && CastlesByLanding(rules, state, action);
  return by_landing ? LandingsOf(rules, action).king : action.to();
}

std::string FormatAction(const Rules& rules, const State& state, Action action) {
  constexpr std::array<const char*, 4> kWords = {"roll", "pass", "keep", "exchange"};
  if (!action.HasSquares())
    return kWords[static_cast<int>(action.kind()) - static_cast<int>(ActionKind::kRoll)];
  std::string text = SquareNames(action.from(), WrittenTarget(rules, state, action));
  if (action.IsPromotion()) text += rules.pieces[action.Promotion()].letter;
  return action.kind() == ActionKind::kSwap ? "swap:" + text : text;
}

std::string FormatSan(const Rules& rules, const State& state, std::span<const Action> legal,
                      Action move) {
  if (move.kind() == ActionKind::kCastle) return move.to() > move.from() ? "O-O" : "O-O-O";
  const Man man = state.squares[move.from()];
  std::string san = IsPawn(rules, man) ? "" : std::string(1, Capital(rules, TypeOf(man)));
  san += Origin(rules, state, legal, move) + (IsAttack(state, move) ? "x" : "") +
         SquareName(move.to());
  return move.IsPromotion() ? san + '=' + Capital(rules, move.Promotion()) : san;
}

std::optional<Action> ParseAction(const Rules& rules, const State& state, std::string_view text) {
  Actions legal;
  GenerateActions(rules, state, legal);
  const auto only = [&](const auto& fits) {
    return std::ranges::count_if(legal, fits) == 1
               ? std::optional(*std::ranges::find_if(legal, fits))
               : std::nullopt;
  };
  const std::string lower = Lower(text);
  const std::string_view half = std::string_view(lower).substr(0, lower.size() / 2);
  const auto is_other_spelling = [&](Action action) {
    if (action.kind() == ActionKind::kPass)
      return rules.board.ParseSquare(half) && lower.substr(half.size()) == half;
    if (action.kind() == ActionKind::kSwap)
      return lower == "swap:" + SquareNames(action.to(), action.from());
    return action.kind() == ActionKind::kCastle &&
           (lower == SquareNames(action.from(), action.to()) ||
            lower == SquareNames(action.from(), LandingsOf(rules, action).king));
  };
  const std::string san = WithoutSigns(chess::PlainSan(text));
  const auto is_san = [&](Action action) {
    return action.HasSquares() && action.kind() != ActionKind::kSwap &&
           IsSanOf(rules, state, action, san);
  };
  // A pawn's "b2b3" and a bishop's "B2b3" differ only in case, which UCI otherwise ignores.
  std::optional<Action> found = text == lower ? std::nullopt : only(is_san);
  if (!found)
    found = only([&](Action action) { return FormatAction(rules, state, action) == lower; });
  if (!found) found = only(is_other_spelling);
  return found ? found : only(is_san);
}

std::string Draw(const Rules& rules, const State& state, bool colour) {
  std::string picture =
      DrawBoard(rules.board.files, rules.board.ranks, colour, [&](int file, int rank) {
        const Square square = MakeSquare(file, rank);
        const Man man = state.squares[square];
        return man == kNoMan ? DrawnPiece() : DrawnPiece{rules.Letter(man), state.DamageAt(square)};
      });
  for (const std::string& note : Notes(rules, state)) picture += note + '\n';
  return picture;
}

std::vector<std::string> Notes(const Rules& rules, const State& state) {
  std::vector<std::string> notes;
  if (rules.goals.checks > 0) {
    notes.push_back(fmt::format("Checks to give: white {}, black {}", state.checks_left[0],
                                state.checks_left[1]));
  }
  if (!state.dice.empty()) {
    notes.push_back(
        fmt::format("Dice for {}: {}", Name(state.mover), FormatDice(rules, state.dice)));
  }
  return notes;
}

}  // namespace alea::fairy
