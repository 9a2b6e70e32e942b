#include "alea/core/games/chess/san.h"

#include <algorithm>
#include <array>

#include "alea/core/games/chess/fen.h"
#include "alea/core/games/chess/play.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::chess {
namespace {

char Capital(PieceType type) { return Piece(Player::kWhite, type).Letter(); }

// As much of the origin as tells the move from its rivals.
std::string Origin(const State& state, std::span<const Action> legal, Action move) {
  Bitboard rivals = 0;
  for (const Action other : legal) {
    if (other.IsPieceMove() && other.to() == move.to()) rivals |= Bit(other.from());
  }
  rivals &= state.by_type[state.squares[move.from()].type()] ^ Bit(move.from());
  std::string name = SquareName(move.from());
  if (rivals == 0) return "";
  if ((rivals & kFileA << FileOf(move.from())) == 0) return name.substr(0, 1);
  return (rivals & RankBits(RankOf(move.from()))) == 0 ? name.substr(1) : name;
}

template <typename Fits>
std::optional<Action> OnlyFit(std::span<const Action> legal, Fits fits) {
  if (std::ranges::count_if(legal, fits) != 1) return std::nullopt;
  return *std::ranges::find_if(legal, fits);
}

PieceType TypeOf(char letter) {
  return static_cast<PieceType>(std::min<size_t>(kPieceLetters.find(letter), kNoPiece));
}

// `text` is what follows the piece's letter: origin, destination and promotion. `kNoPiece` means a
// pawn, or any piece if the origin is complete.
std::optional<Action> MatchMove(const State& state, std::span<const Action> legal, PieceType type,
                                std::string_view text) {
  const PieceType promotion = text.empty() ? kNoPiece : TypeOf(text.back());
  if (promotion != kNoPiece) text.remove_suffix(1);
  if (text.size() < 2 || text.size() > 4) return std::nullopt;
  const std::optional<Square> to = ParseSquare(text.substr(text.size() - 2));
  const std::string_view origin = text.substr(0, text.size() - 2);
  if (type == kNoPiece && origin.size() < 2) type = kPawn;
  return OnlyFit(legal, [&](Action action) {
    return action.IsPieceMove() && action.to() == to &&
           (type == kNoPiece || state.squares[action.from()].type() == type) &&
           (action.IsPromotion() ? action.Promotion() : kNoPiece) == promotion &&
           SquareName(action.from()).find(origin) != std::string::npos &&
           (type != kPawn || !origin.empty() || !IsAttack(state, action));
  });
}

}  // namespace

std::string PlainSan(std::string_view text) {
  static const CharacterSet marks(R"([+#!?=/~\-[^[:ASCII:]\u2654-\u265F]])");
  std::string plain = PlainPunctuation(marks.TrimEnd(text));
  if (std::ranges::all_of(plain, [](unsigned char c) { return c <= '~'; })) {
    return plain;
  }
  constexpr std::array<std::string_view, 12> kFigurines = {"♔", "♕", "♖", "♗", "♘", "♙",
                                                           "♚", "♛", "♜", "♝", "♞", "♟"};
  for (size_t i = 0; i < kFigurines.size(); ++i) {
    plain = Replaced(plain, kFigurines[i], std::string_view("KQRBNP").substr(i % 6, 1));
  }
  return Replaced(plain, "×", "x");
}

std::string FormatSan(const State& state, std::span<const Action> legal, Action move) {
  if (move.kind() == ActionKind::kCastle) return move.to() > move.from() ? "O-O" : "O-O-O";
  const PieceType type = state.squares[move.from()].type();
  const bool attack = IsAttack(state, move);
  std::string san = type != kPawn ? Capital(type) + Origin(state, legal, move)
                                  : SquareName(move.from()).substr(0, attack ? 1 : 0);
  san += (attack ? "x" : "") + SquareName(move.to());
  return move.IsPromotion() ? san + '=' + Capital(move.Promotion()) : san;
}

std::optional<Action> ParseSan(const State& state, std::span<const Action> legal,
                               std::string_view text) {
  const std::string plain = PlainSan(text);
  std::string bare = Lower(plain);
  for (const std::string_view en_passant : {"e.p.", "e.p", "ep"}) {
    if (bare.ends_with(en_passant)) bare.resize(bare.size() - en_passant.size());
  }
  std::erase_if(
      bare, [](char c) { return std::string_view("x:-=/()+").find(c) != std::string_view::npos; });
  if (bare.empty()) return std::nullopt;
  if (bare.find_first_not_of("o0") == std::string::npos) {
    return OnlyFit(legal, [&](Action action) {
      return action.kind() == ActionKind::kCastle &&
             bare.size() == (action.to() > action.from() ? 2U : 3U);
    });
  }
  const PieceType type = TypeOf(bare[0]);
  if (type == kNoPiece) return MatchMove(state, legal, kNoPiece, bare);
  // A small b is the file if it can be, and a capital one always the bishop.
  if (plain[0] == 'b') {
    const std::optional<Action> from_file = MatchMove(state, legal, kNoPiece, bare);
    if (from_file || ParseSquare(bare.substr(0, 2))) return from_file;
  }
  return MatchMove(state, legal, type, std::string_view(bare).substr(1));
}

}  // namespace alea::chess
