#include "alea/core/games/chess/fen.h"

#include <algorithm>
#include <vector>

#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/possible.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::chess {
namespace {

constexpr std::array<std::string_view, 4> kPhaseNames = {"", "transpose", "choose", "swap"};
constexpr std::array<std::string_view, 2> kExtraFields = {"damage=", "phase="};
constexpr int kMaxCounter = 1'000'000;

Player OwnerOf(char letter) { return letter >= 'a' ? Player::kBlack : Player::kWhite; }
char LowerLetter(char letter) { return Lower({&letter, 1})[0]; }

void ParsePlacement(std::string_view placement, State& state) {
  const std::vector<std::string_view> rows = Split(placement, '/');
  if (rows.size() != 8) throw InputError("the board needs 8 ranks, not {}", rows.size());
  for (int rank = 7; rank >= 0; --rank) {
    int file = 0;
    for (const char letter : rows[7 - rank]) {
      const size_t type = kPieceLetters.find(LowerLetter(letter));
      if (letter >= '1' && letter <= '8') {
        file += letter - '0';
      } else if (type == std::string_view::npos) {
        throw InputError("{} is not a piece; use pnbrqk and PNBRQK", Quoted({&letter, 1}));
      } else if (++file <= 8) {
        state.Put(MakeSquare(file - 1, rank), Piece(OwnerOf(letter), kPieceTypes[type]));
      }
    }
    if (file != 8) throw InputError("rank {} has {} squares, not 8", rank + 1, file);
  }
}

// The rooks on the king's rank, on one side of it.
Bitboard RooksBeside(const State& state, Player owner, bool king_side) {
  const Bitboard king = state.Of(owner, kKing) & RankBits(owner, 0);
  if (king == 0) return 0;
  return state.Of(owner, kRook) & RankBits(owner, 0) & (king_side ? ~(king - 1) : king - 1);
}

// The rook that X-FEN's K or Q means, or none.
Bitboard OutermostRook(const State& state, Player owner, bool king_side) {
  const Bitboard rooks = RooksBeside(state, owner, king_side);
  return rooks == 0 ? 0 : Bit(king_side ? Highest(rooks) : Lowest(rooks));
}

// Board editors write KQkq whatever the position, so a right without its rook is dropped. The
// others then say nothing of a shuffled start either, unless the rules have one.
void ParseCastling(const Rules& rules, std::string_view rights, State& state) {
  if (rights == "-") return;
  bool dropped = false;
  for (const char letter : rights) {
    const Player owner = OwnerOf(letter);
    const char lower = LowerLetter(letter);
    const Bitboard king_side = RooksBeside(state, owner, true);
    const Bitboard queen_side = RooksBeside(state, owner, false);
    Bitboard rook = 0;
    if (lower == 'k' || lower == 'q') {
      rook = OutermostRook(state, owner, lower == 'k');
    } else if (lower >= 'a' && lower <= 'h') {
      rook = (king_side | queen_side) & kFileA << (lower - 'a');
    } else {
      throw InputError("castling takes KQkq, files or '-', not {}", Quoted(rights));
    }
    dropped = dropped || rook == 0;
    if (rook == 0) continue;
    if ((state.castling & ((rook & king_side) != 0 ? king_side : queen_side)) != 0) {
      throw InputError("castling rights {} name one side twice", Quoted(rights));
    }
    state.castling |= rook;
  }
  if (dropped && (rules.setup == Setup::kStandard || rules.setup == Setup::kBook)) {
    state.castling &= UsualCastlingRooks(state);
  }
}

void ParseEnPassant(std::string_view name, State& state) {
  if (name == "-") return;
  const std::optional<Square> square = ParseSquare(Lower(name));
  const int forward = Forward(state.mover);
  if (!square || RelativeRank(state.mover, *square) != 5 ||
      !Has(state.Of(Opponent(state.mover), kPawn), *square - forward) ||
      (state.Occupied() & (Bit(*square) | Bit(*square + forward))) != 0) {
    throw InputError("the en passant square {} follows no double step", Quoted(name));
  }
  state.en_passant = static_cast<uint8_t>(*square);
}

void ParseDamage(const Rules& rules, std::string_view list, State& state) {
  for (const std::string_view entry : Split(list, ',')) {
    const std::vector<std::string_view> parts = Split(entry, ':');
    const std::optional<Square> square = ParseSquare(parts.front());
    const std::optional<int> damage = ParseNumber<int>(parts.back());
    if (parts.size() != 2 || !square || !damage || *damage < 1) {
      throw InputError("damage is written as damage=d5:1,e7:2, not {}", Quoted(entry));
    }
    const Piece piece = state.squares[*square];
    if (piece.empty()) throw InputError("there is damage on {}, but no piece", parts[0]);
    if (piece.damage() != 0) throw InputError("the damage on {} is given twice", parts[0]);
    if (*damage >= rules.HealthLeft(piece)) {
      throw InputError("damage {} would have slain the {} on {}, whose health is {}", *damage,
                       kPieceNames[piece.type()], parts[0], rules.HealthLeft(piece));
    }
    state.Take(*square);
    state.Put(*square, Piece(piece.owner(), piece.type(), *damage));
  }
}

int ParseCounter(std::string_view text, std::string_view name) {
  const std::optional<int> number = ParseNumber<int>(text);
  if (!number || *number < 0 || *number > kMaxCounter) {
    throw InputError("the {} must be from 0 to {}, not {}", name, kMaxCounter, Quoted(text));
  }
  return *number;
}

void SetClock(std::string_view text, State& state) { state.clock = ParseCounter(text, "clock"); }

void SetMoveNumber(std::string_view text, State& state) {
  state.move_number = std::max(1, ParseCounter(text, "move number"));
}

void ParseExtra(const Rules& rules, std::string_view word, State& state) {
  const std::string lower = Lower(word);
  const std::string_view value = std::string_view(lower).substr(lower.find('=') + 1);
  if (lower.starts_with("damage=")) return ParseDamage(rules, value, state);
  if (!lower.starts_with("phase="))
    throw InputError(
        "{}", UnknownName(
                  "field",
                  word.substr(0, lower.find('=') == lower.npos ? word.size() : lower.find('=') + 1),
                  kExtraFields));
  const auto names = std::span(kPhaseNames).subspan(1);
  const auto name = std::ranges::find(names, value);
  if (name == names.end()) throw InputError("{}", UnknownName("phase", value, names));
  state.phase = static_cast<Phase>(name - names.begin() + 1);
}

// What stands in quotes may look like anything.
std::string WithEmptyStrings(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, '"');
  std::string bare;
  for (size_t i = 0; i < parts.size(); ++i) bare += i % 2 == 0 ? parts[i] : R"("")";
  return bare;
}

// EPD's operations: `hmvc 3; bm Qg6; id "x";`. Only the counters concern the position, and our own
// fields wherever they stand.
void ParseOperations(const Rules& rules, std::string_view operations, State& state) {
  const std::string bare = Lower(WithEmptyStrings(operations));
  for (const std::string_view operation : Split(bare, ';')) {
    const std::vector<std::string_view> words = Words(operation);
    if (words.size() == 2 && words[0] == "hmvc") SetClock(words[1], state);
    if (words.size() == 2 && words[0] == "fmvn") SetMoveNumber(words[1], state);
    for (const std::string_view word : words) {
      const std::string_view field = word.substr(0, word.find('=') + 1);
      if (std::ranges::count(kExtraFields, field) > 0) ParseExtra(rules, word, state);
    }
  }
}

State ParseFields(const Rules& rules, std::string_view text) {
  const size_t semicolon = text.find(';');
  const std::vector<std::string_view> words = Words(text.substr(0, semicolon));
  if (words.size() < 4) {
    throw InputError("a FEN needs the board, the side to move, castling and en passant");
  }
  State state;
  ParsePlacement(words[0], state);
  const std::string side = Lower(words[1]);
  if (side != "w" && side != "b") {
    throw InputError("the side to move is 'w' or 'b', not {}", Quoted(words[1]));
  }
  state.mover = side == "w" ? Player::kWhite : Player::kBlack;
  CheckKings(rules, state);
  ParseCastling(rules, words[2], state);
  ParseEnPassant(words[3], state);

  size_t next = 4;
  const auto at_counter = [&] { return next < words.size() && words[next][0] <= '9'; };
  if (at_counter()) SetClock(words[next++], state);
  if (at_counter()) SetMoveNumber(words[next++], state);
  // Without a semicolon there are no operations, and a stray word is a mistake.
  while (next < words.size() &&
         (semicolon == text.npos || words[next].find('=') != std::string_view::npos)) {
    ParseExtra(rules, words[next++], state);
  }
  if (semicolon != text.npos) {
    const size_t start = next < words.size() ? words[next].begin() - text.begin() : semicolon;
    ParseOperations(rules, text.substr(start), state);
  }
  return state;
}

std::string FormatCastling(const State& state) {
  std::string rights;
  for (const Player owner : {Player::kWhite, Player::kBlack}) {
    for (const bool king_side : {true, false}) {
      const Bitboard rook = state.castling & RooksBeside(state, owner, king_side);
      if (rook == 0) continue;
      const int letter = rook != OutermostRook(state, owner, king_side) ? 'a' + FileOf(Lowest(rook))
                         : king_side                                    ? 'k'
                                                                        : 'q';
      rights += static_cast<char>(owner == Player::kWhite ? letter - 'a' + 'A' : letter);
    }
  }
  return rights.empty() ? "-" : rights;
}

}  // namespace

std::optional<Square> ParseSquare(std::string_view name) {
  if (name.size() != 2 || name[0] < 'a' || name[0] > 'h' || name[1] < '1' || name[1] > '8') {
    return std::nullopt;
  }
  return MakeSquare(name[0] - 'a', name[1] - '1');
}

State ParseFen(const Rules& rules, std::string_view text) {
  try {
    State state = ParseFields(rules, PlainPunctuation(text));
    state.FindCheckers();
    CheckPossible(rules, state);
    DropUnusableEnPassant(rules, state);
    return state;
  } catch (const InputError& error) {
    throw InputError("bad position {}: {}", Quoted(Trim(text)), error.what());
  }
}

std::string FormatFen(const State& state) {
  std::string text;
  for (int rank = 7; rank >= 0; --rank) {
    for (int file = 0; file < 8; ++file) {
      const Piece piece = state.squares[MakeSquare(file, rank)];
      if (!piece.empty()) {
        text += piece.Letter();
      } else if (file > 0 && text.back() <= '8') {
        ++text.back();
      } else {
        text += '1';
      }
    }
    text += rank > 0 ? '/' : ' ';
  }
  text += fmt::format("{} {} {} {} {}", Name(state.mover)[0], FormatCastling(state),
                      state.en_passant == kNoEnPassant ? "-" : SquareName(state.en_passant),
                      std::min<int>(state.clock, kMaxCounter),
                      std::min<int>(state.move_number, kMaxCounter));
  std::string_view separator = " damage=";
  for (const Square square : Squares(state.Occupied())) {
    if (const int damage = state.squares[square].damage(); damage > 0) {
      text += fmt::format("{}{}:{}", std::exchange(separator, ","), SquareName(square), damage);
    }
  }
  if (state.phase != Phase::kPlay) {
    text += fmt::format(" phase={}", kPhaseNames[static_cast<int>(state.phase)]);
  }
  return text;
}

}  // namespace alea::chess
