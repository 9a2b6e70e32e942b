#include "alea/core/games/fairy/fen.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "alea/core/games/fairy/play.h"
#include "alea/core/games/fairy/special_rights.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::fairy {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Gives `visit` each letter of a rank with its file, and returns the number of files.
int WalkRank(std::string_view row, const auto& visit) {
  int file = 0;
  while (!row.empty() && file <= kMaxSquares) {
    const size_t digits = std::min(row.find_first_not_of(kDigits), row.size());
    if (digits == 0) visit(row[0], file);
    file += digits == 0 ? 1 : ParseNumber<uint8_t>(row.substr(0, digits)).value_or(UINT8_MAX);
    row.remove_prefix(std::max<size_t>(digits, 1));
  }
  return file;
}

void ParsePlacement(const Rules& rules, std::string_view placement, State& state) {
  if (const Board board = BoardOf(placement); board != rules.board) {
    throw InputError("the board is {} by {}, not {} by {}", rules.board.files, rules.board.ranks,
                     board.files, board.ranks);
  }
  int rank = rules.board.ranks;
  for (const std::string_view row : Split(placement, '/')) {
    --rank;
    WalkRank(row, [&](char letter, int file) {
      const Man man = rules.ManOf(letter);
      if (man == kNoMan) {
        std::string letters;
        for (const PieceSpec& piece : rules.pieces) letters += piece.letter;
        throw InputError(
            "no piece has the letter '{}'; this game has {}, and a rule file adds more under "
            "[pieces]",
            letter, letters.empty() ? "none" : letters);
      }
      const Player owner = OwnerOf(man);
      if (rules.men[man].is_royal &&
          (!rules.has_royal[Index(owner)] || state.Royal(owner) != kNoSquare)) {
        throw InputError("{} has one royal piece too many; a side starts with one or none",
                         Name(owner));
      }
      Put(rules, state, MakeSquare(file, rank), man);
    });
  }
}

int ParseCounter(std::string_view text, std::string_view name, int most = kMaxCounter) {
  const std::optional<int> number = ParseNumber<int>(text);
  if (!number || *number < 0 || *number > most) {
    throw InputError("the {} must be from 0 to {}, not {}", name, most, Quoted(text));
  }
  return *number;
}

// "2+3" has the checks that are left, and Lichess's "+1+0" those that were given.
void ParseChecks(const Rules& rules, std::string_view word, State& state) {
  const std::vector<std::string_view> parts = Split(word, '+');
  const bool given = parts.size() == 3 && parts[0].empty();
  if (rules.goals.checks == 0)
    throw InputError("{} counts checks, which needs goal.checks", Quoted(word));
  if (parts.size() != 2 && !given)
    throw InputError("checks are written as in 3+3, not {}", Quoted(word));
  for (const int owner : {0, 1}) {
    const int checks =
        ParseCounter(parts[parts.size() - 2 + owner], "number of checks", rules.goals.checks);
    state.checks_left[owner] = static_cast<uint8_t>(given ? rules.goals.checks - checks : checks);
  }
}

void ParseDice(const Rules& rules, std::string_view letters, State& state) {
  if (letters == "-") return;
  const bool fits =
      rules.one_move ? std::ssize(letters) == rules.dice : std::ssize(letters) <= rules.dice;
  for (const char letter : letters) {
    const Man man = rules.ManOf(letter);
    if (man == kNoMan || !fits) {
      throw InputError("the dice must be '-', or {}{} letters of pieces, not {}",
                       rules.one_move ? "" : "up to ", rules.dice, Quoted(letters));
    }
    state.dice = state.dice + Dice::One(TypeOf(man));
  }
}

void ParseDamage(const Rules& rules, std::string_view list, State& state) {
  for (const std::string_view entry : Split(list, ',')) {
    const std::vector<std::string_view> parts = Split(entry, ':');
    const Square square = rules.board.ParseSquare(parts.front()).value_or(kNoSquare);
    const int damage = ParseNumber<int>(parts.back()).value_or(0);
    if (parts.size() != 2 || !Has(state.Occupied(), square) || state.DamageAt(square) > 0 ||
        damage < 1 || damage >= rules.HealthLeft(state, square)) {
      throw InputError(
          "damage {} must be a piece's square, once, with less than its health, as in "
          "damage=d5:1,e7:2",
          Quoted(entry));
    }
    Put(rules, state, square, Take(rules, state, square), damage);
  }
}

void ParsePhase(const Rules& rules, std::string_view name, State& state) {
  const auto names = std::span(kPhaseNames).subspan(1);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError("{}", UnknownName("phase", name, names));
  state.phase = static_cast<Phase>(found - names.begin() + 1);
  const bool fits = state.phase == Phase::kTranspose
                        ? rules.setup == Setup::kTranscendental
                        : rules.setup == Setup::kDChess && state.dice.empty() &&
                              (state.mover == Player::kBlack) == (state.phase == Phase::kChoose);
  if (!fits) throw InputError("phase={} cannot come here in this setup", name);
}

// What may follow the board. Fairy-Stockfish's files leave out any of it.
class FieldReader {
 public:
  FieldReader(const Rules& rules, std::span<const std::string_view> words, State& state)
      : rules_(rules), words_(words), state_(state) {}

  void Read() {
    if (IsAtWord()) ReadSide(Lower(Next()));
    if (IsAtWord()) ParseCastling(rules_, Next(), state_);
    if (IsAtWord()) ParseCrossings(rules_, Next(), state_);
    ReadAnyChecks();
    if (IsAtNumber()) state_.clock = ParseCounter(Next(), "clock");
    if (IsAtNumber()) state_.move_number = std::max(1, ParseCounter(Next(), "move number"));
    ReadAnyChecks();
    if (rules_.dice > 0 && IsAtWord()) ParseDice(rules_, Next(), state_);
    while (!words_.empty()) ReadExtra(Lower(Next()));
  }

 private:
  std::string_view Next() { return std::exchange(words_, words_.subspan(1)).front(); }
  bool IsAtNumber() const { return !words_.empty() && kDigits.find(words_[0][0]) != kDigits.npos; }
  bool IsAtWord() const {
    return !words_.empty() && !IsAtNumber() && words_[0].find_first_of("=+") == kDigits.npos;
  }

  void ReadSide(const std::string& side) {
    if (side != "w" && side != "b")
      throw InputError("the side to move is 'w' or 'b', not {}", Quoted(side));
    state_.mover = side == "w" ? Player::kWhite : Player::kBlack;
  }

  void ReadAnyChecks() {
    if (!words_.empty() && words_[0].find('+') != kDigits.npos) ParseChecks(rules_, Next(), state_);
  }

  void ReadExtra(std::string_view word) {
    const std::string_view field = word.substr(0, word.find('=') + 1);
    if (field == "damage=") return ParseDamage(rules_, word.substr(field.size()), state_);
    if (field == "phase=") return ParsePhase(rules_, word.substr(field.size()), state_);
    throw InputError("{}", UnknownName("field", field.empty() ? word : field,
                                       std::array<std::string_view, 2>{"damage=", "phase="}));
  }

  const Rules& rules_;
  std::span<const std::string_view> words_;
  State& state_;
};

void CheckRoyals(const Rules& rules, const State& state) {
  const auto lacks = [&](Player owner) {
    return rules.has_royal[Index(owner)] && state.Royal(owner) == kNoSquare;
  };
  if (std::ranges::count_if(kColours, lacks) > (rules.IsOrthodox() ? 0 : 1)) {
    throw InputError("{} lacks its royal piece", Name(*std::ranges::find_if(kColours, lacks)));
  }
  if (rules.IsOrthodox() && IsRoyalAttacked(rules, state, Opponent(state.mover))) {
    throw InputError("{} is in check but not to move", Name(Opponent(state.mover)));
  }
}

}  // namespace

Board BoardOf(std::string_view placement) {
  const std::vector<std::string_view> rows = Split(placement, '/');
  const auto files_of = [](std::string_view row) {
    return WalkRank(row, [](char letter, int /*file*/) {
      if (const char lower = Lower({&letter, 1})[0]; lower >= 'a' && lower <= 'z') return;
      throw InputError(
          "has {} on its board, where only letters and numbers can stand; Alea has no "
          "walls, pieces in hand or promoted marks",
          Quoted({&letter, 1}));
    });
  };
  const Board board = {files_of(rows[0]),
                       static_cast<int>(std::min<size_t>(rows.size(), INT32_MAX))};
  if (board.files > kMaxFiles || board.ranks > kMaxRanks || board.files == 0) {
    throw InputError(
        "has a board of {} files and {} ranks; it can have 1 to {} files and up to {} ranks",
        board.files, board.ranks, kMaxFiles, kMaxRanks);
  }
  for (int row = 1; row < board.ranks; ++row) {
    if (const int files = files_of(rows[row]); files != board.files) {
      throw InputError("has {} squares on rank {} and {} on rank {}; give every rank the same",
                       board.files, board.ranks, files, board.ranks - row);
    }
  }
  return board;
}

State ParseFen(const Rules& rules, std::string_view text) try {
  const std::string plain = PlainPunctuation(text);
  std::vector<std::string_view> words = Words(Split(plain, ';').front());
  if (words.empty()) throw InputError("it is empty");
  // EPD has operations in place of the counters.
  if (plain.find(';') != plain.npos && words.size() > 4 &&
      kDigits.find(words[4][0]) == kDigits.npos)
    words.resize(4);
  State state;
  state.checks_left.fill(static_cast<uint8_t>(rules.goals.checks));
  ParsePlacement(rules, words[0], state);
  FieldReader(rules, std::span(words).subspan(1), state).Read();
  CheckRoyals(rules, state);
  state.in_check = IsRoyalAttacked(rules, state, state.mover);
  DropUnusableCrossings(rules, state);
  return state;
} catch (const InputError& error) {
  throw InputError("bad position {}: {}", Quoted(Trim(text)), error.what());
}

}  // namespace alea::fairy
