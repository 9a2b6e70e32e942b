#include "alea/core/games/fairy/key_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "alea/core/util/text.h"

namespace alea::fairy {

std::optional<int> KeyReader::Find(std::string_view word) const {
  auto found = std::ranges::find(spec_.pieces, word, &PieceSpec::name);
  if (found == spec_.pieces.end() && word.size() == 1) {
    found = std::ranges::find(spec_.pieces, word[0], &PieceSpec::letter);
  }
  if (found == spec_.pieces.end()) return std::nullopt;
  return static_cast<int>(found - spec_.pieces.begin());
}

int KeyReader::TypeNamed(const std::string& key, std::string_view word) const {
  if (const std::optional<int> type = Find(word)) return *type;
  std::vector<std::string_view> names(spec_.pieces.size());
  std::ranges::transform(spec_.pieces, names.begin(), &PieceSpec::name);
  settings_.Fail(key, "has the " + UnknownName("piece", word, names));
}

std::vector<int> KeyReader::Pieces(const std::string& key, std::string_view usual) {
  std::vector<int> types;
  for (const std::string& word : settings_.Words(key, usual)) types.push_back(TypeNamed(key, word));
  return types;
}

Types KeyReader::TypeSet(const std::string& key, std::string_view usual) {
  Types types = 0;
  for (const std::string& word : settings_.Words(key, usual)) {
    types |= word == "any" ? kAllTypes : Types{1} << TypeNamed(key, word);
  }
  return types;
}

Set KeyReader::Zone(const std::string& key, std::string_view usual) {
  const Board& board = spec_.board;
  Set zone = 0;
  for (const std::string& word : settings_.Words(key, usual)) {
    const int rank = ParseNumber<int>(word).value_or(0);
    if (const std::optional<Square> square = board.ParseSquare(word)) {
      zone |= Bit(*square);
    } else if (rank >= 1 && rank <= board.ranks) {
      zone |= board.Rank(Player::kWhite, rank - 1);
    } else if (word == "any") {
      zone = board.All();
    } else {
      settings_.Fail(key, fmt::format("has {}; give squares from a1 to {}, or ranks from 1 to {}",
                                      Quoted(word), SquareName(Highest(board.All())), board.ranks));
    }
  }
  return zone;
}

int KeyReader::File(const std::string& key, int usual) {
  const auto last = static_cast<char>('a' + spec_.board.files - 1);
  const std::string name =
      Lower(Trim(settings_.Text(key, std::string(1, static_cast<char>('a' + usual)))));
  if (name.size() != 1 || name[0] < 'a' || name[0] > last) {
    settings_.Fail(key, fmt::format("must be a file from a to {}, not {}", last, Quoted(name)));
  }
  return name[0] - 'a';
}

}  // namespace alea::fairy
