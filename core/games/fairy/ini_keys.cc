#include "alea/core/games/fairy/ini_keys.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "alea/core/games/fairy/read_pieces.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::fairy {
namespace {

// Fairy-Stockfish's pieces beside the usual six, with their moves.
constexpr auto kFairyPieces = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"fers", "F"},      {"alfil", "A"},           {"fersalfil", "FA"},  {"silver", "FfW"},
    {"aiwok", "RNF"},   {"bers", "RF"},           {"archbishop", "BN"}, {"chancellor", "RN"},
    {"amazon", "QN"},   {"knibis", "mNcB"},       {"biskni", "mBcN"},   {"kniroo", "mNcR"},
    {"rookni", "mRcN"}, {"shogipawn", "fW"},      {"lance", "fR"},      {"shogiknight", "fN"},
    {"gold", "WfF"},    {"dragonhorse", "BW"},    {"clobber", "cW"},    {"breakthrough", "fmWfF"},
    {"immobile", ""},   {"cannon", "mRcpR"},      {"soldier", "fsW"},   {"horse", "nN"},
    {"elephant", "nA"}, {"janggielephant", "nZ"}, {"banner", "RcpRnN"}, {"wazir", "W"},
    {"commoner", "K"},  {"centaur", "KN"},
});
constexpr std::string_view kCustom = "custompiece";
// They only tell a GUI how to draw, or name an engine's own files.
constexpr std::array<std::string_view, 4> kSkipped = {"varianttemplate", "piecetochartable",
                                                      "pocketsize", "nnuealias"};
// Rules that Alea lacks, which a file may say are off.
constexpr std::array<std::string_view, 12> kOffByDefault = {"piecedrops",
                                                            "capturestohand",
                                                            "blastoncapture",
                                                            "flyinggeneral",
                                                            "gating",
                                                            "twoboards",
                                                            "mustdrop",
                                                            "perpetualcheckillegal",
                                                            "immobilityillegal",
                                                            "flagpiecesafe",
                                                            "stalematepiececount",
                                                            "duplecheck"};

}  // namespace

IniKeys::IniKeys(const IniSection& section) : heading_(section.origin()) {
  size_t order = 0;
  size_t generation = 0;
  for (const IniSection::Entry& entry : section.entries()) {
    if (entry.generation != generation)
      earlier_pieces_[std::exchange(generation, entry.generation)] = pieces_;
    const std::string key = Lower(entry.key);
    if (key == "needs") {
      throw InputError(
          "{}: Alea cannot honour the key '{}'; docs/variants.md lists those that it can",
          entry.value.origin, entry.value.text);
    }
    if (std::ranges::count(kOffByDefault, key) > 0 && Lower(entry.value.text) == "false") {
      entries_.erase(key);
    } else if (!AddPiece(entry) && std::ranges::count(kSkipped, key) == 0) {
      entries_[key] = {entry, ++order};
    }
  }
  earlier_pieces_[generation] = pieces_;
}

bool IniKeys::AddPiece(const IniSection::Entry& entry) {
  const std::string name = Lower(entry.key);
  const auto* fairy =
      std::ranges::find(kFairyPieces, name, &std::pair<std::string_view, std::string_view>::first);
  const bool is_custom = name.starts_with(kCustom) &&
                         ParseNumber<uint8_t>(std::string_view(name).substr(kCustom.size()));
  const size_t usual = UsualType(name);
  if (fairy == kFairyPieces.end() && !is_custom && usual == kUsualMoves.size()) return false;

  const std::string& text = entry.value.text;
  const char letter = Lower(text.substr(0, 1))[0];
  std::erase_if(pieces_,
                [&](const Piece& other) { return other.name == name || other.letter == letter; });
  if (text == "-") return true;
  const bool has_moves = text.size() > 1 && text[1] == ':';
  if (letter < 'a' || letter > 'z' ||
      (has_moves ? !is_custom && name != "king" : text.size() > 1 || is_custom)) {
    throw InputError("{}: {} takes {}, not {}", entry.value.origin, entry.key,
                     is_custom ? "a letter and its moves, as in a:WN" : "a letter, or -",
                     Quoted(text));
  }
  const std::string_view moves = has_moves                     ? std::string_view(text).substr(2)
                                 : fairy != kFairyPieces.end() ? fairy->second
                                                               : kUsualMoves[usual];
  pieces_.push_back({name, letter, std::string(moves), entry.value.origin});
  return true;
}

const IniKeys::Piece* IniKeys::PieceNamed(std::string_view name) const {
  const auto found = std::ranges::find(pieces_, name, &Piece::name);
  return found == pieces_.end() ? nullptr : &*found;
}

const Setting* IniKeys::Find(std::string_view key) {
  const auto found = entries_.find(*read_.insert(Lower(key)).first);
  return found == entries_.end() ? nullptr : &found->second.value;
}

std::string IniKeys::KeyFor(const std::string& both, Player owner) {
  const auto order = [&](const std::string& key) {
    return Find(key) != nullptr ? entries_.at(Lower(key)).order : 0;
  };
  const std::string own = both + (owner == Player::kWhite ? "White" : "Black");
  return order(both) > order(own) ? both : own;
}

bool IniKeys::Bool(std::string_view key, bool usual) {
  const Setting* value = Find(key);
  if (value == nullptr) return usual;
  const std::string text = Lower(value->text);
  if (text != "true" && text != "false")
    Fail(key, fmt::format("must be true or false, not {}", Quoted(text)));
  return text == "true";
}

int IniKeys::Int(std::string_view key, int usual, int least, int most) {
  const Setting* value = Find(key);
  if (value == nullptr) return usual;
  const int number = ParseNumber<int>(value->text).value_or(least - 1);
  if (number >= least && number <= most) return number;
  Fail(key, fmt::format("must be a whole number from {} to {}, not {}", least, most,
                        Quoted(value->text)));
}

int IniKeys::File(std::string_view key, int usual) {
  const Setting* value = Find(key);
  const int file = value != nullptr && value->text.size() == 1 ? Lower(value->text)[0] - 'a' : -1;
  return file >= 0 && file < kMaxFiles ? file : Int(key, usual + 1, 1, kMaxFiles) - 1;
}

std::string IniKeys::Region(std::string_view key, std::string_view usual, const Board& board) {
  const Setting* value = Find(key);
  const std::string text = Lower(value != nullptr ? value->text : usual);
  constexpr Board kLargest = {kMaxFiles, kMaxRanks};
  Set region = 0;
  for (const std::string_view word : Words(text)) {
    if (word == "-") continue;
    Set matches = 0;
    for (const Square square : Squares(kLargest.All())) {
      const std::string name = SquareName(square);
      const bool fits =
          word == "*" || ((word[0] == '*' || word[0] == name[0]) &&
                          (word.substr(1) == "*" || word.substr(1) == name.substr(1)));
      matches |= fits ? Bit(square) : 0;
    }
    if (matches == 0)
      Fail(key, fmt::format("has {}; write squares such as e4, or *8 for a rank", Quoted(word)));
    region |= matches & board.All();
  }
  std::string names;
  for (int rank = 0; rank < board.ranks; ++rank) {
    const Set whole = board.Rank(Player::kWhite, rank);
    if ((region & whole) == whole) names += fmt::format("{} ", rank + 1);
    for (const Square square : Squares((region & whole) == whole ? 0 : region & whole))
      names += SquareName(square) + ' ';
  }
  return region == board.All() ? "any" : names;
}

std::vector<std::string> IniKeys::PieceNames(std::string_view key,
                                             const std::vector<std::string>& usual) {
  std::vector<std::string> names;
  const Setting* value = Find(key);
  const std::string letters = value != nullptr ? Lower(value->text) : "";
  const std::vector<Piece>& known =
      value != nullptr ? earlier_pieces_.at(entries_.at(Lower(key)).generation) : pieces_;
  for (const Piece& piece : pieces_) {
    const auto then = std::ranges::find(known, piece.name, &Piece::name);
    const bool is_listed =
        letters == "*" || (then != known.end() && letters.find(then->letter) != letters.npos);
    if (value != nullptr ? is_listed : std::ranges::count(usual, piece.name) > 0)
      names.push_back(piece.name);
  }
  for (const char letter : letters) {
    if (letter != '*' && letter != '-' && letter != ' ' &&
        std::ranges::count(known, letter, &Piece::letter) == 0) {
      Fail(key, fmt::format("has {}, which is the letter of no piece", Quoted({&letter, 1})));
    }
  }
  return names;
}

std::string IniKeys::OriginOf(std::string_view key) {
  const Setting* value = Find(key);
  return value != nullptr ? value->origin : heading_;
}

void IniKeys::Fail(std::string_view key, std::string_view problem) {
  throw InputError("{}: {} {}", OriginOf(key), key, problem);
}

void IniKeys::RejectUnread() const {
  const Entry* first = nullptr;
  for (const auto& [key, entry] : entries_) {
    if (!read_.contains(key) && (first == nullptr || entry.order < first->order)) first = &entry;
  }
  if (first == nullptr) return;
  throw InputError("{}: Alea cannot honour the key {}; docs/variants.md lists those that it can",
                   first->value.origin, Quoted(first->key));
}

}  // namespace alea::fairy
