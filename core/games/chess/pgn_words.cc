#include "alea/core/games/chess/pgn_words.h"

#include <algorithm>
#include <array>
#include <string>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::chess {
namespace {

constexpr std::string_view kDigits = "0123456789";

// "12.e4" and "12...e5" have their numbers attached; "0-0" has none.
std::string_view WithoutMoveNumber(std::string_view word) {
  static const CharacterSet dots(R"([.…])");
  if (word.starts_with('0') && word.find_first_of("123456789") == word.npos) return word;
  return dots.TrimStart(word.substr(std::min(word.find_first_not_of(kDigits), word.size())));
}

}  // namespace

std::string_view SkipSeparators(std::string_view text) {
  static const CharacterSet separators("[[:White_Space:][:Cc:][:Cf:],]");
  return separators.TrimStart(text);
}

std::string_view FirstWord(std::string_view text) {
  for (const std::string_view result : {"1 - 0", "0 - 1", "1 – 0", "0 – 1", "1 : 0", "0 : 1"}) {
    const std::string_view after = text.substr(std::min(result.size(), text.size()), 1);
    if (text.starts_with(result) && Trim(after).empty()) return text.substr(0, result.size());
  }
  static const CharacterSet ends(R"([[:White_Space:][:Cc:][:Cf:],\{();\$\[*])");
  if (text.starts_with('*')) return text.substr(0, 1);
  const size_t start = text.starts_with('$') ? 1 : 0;
  const size_t end = start + ends.Find(text.substr(start));
  const std::string_view after = text.substr(end, 3);
  const bool promotes = after == "(Q)" || after == "(R)" || after == "(B)" || after == "(N)";
  return text.substr(0, promotes ? end + after.size() : end);
}

std::optional<std::string_view> AsResult(std::string_view word) {
  if (word == "*") return "*";
  if (!word.starts_with('1') && !word.starts_with('0') && !word.starts_with("½"))
    return std::nullopt;
  std::string plain = PlainPunctuation(word);
  std::erase(plain, ' ');
  std::ranges::replace(plain, ':', '-');
  if (plain == "1-0") return "1-0";
  if (plain == "0-1") return "0-1";
  constexpr std::array<std::string_view, 5> kDraws = {"1/2-1/2", "1/2", "½-½", "½", "0.5-0.5"};
  if (std::ranges::count(kDraws, plain) > 0) return "1/2-1/2";
  return std::nullopt;
}

std::string_view AsMove(std::string_view word) {
  // ChessBase writes Z0, xboard @@@@, and UCI 0000.
  constexpr std::array<std::string_view, 5> kNullMoves = {kNullMove, "Z0", "@@@@", "0000", "null"};
  // N and TN mark a novelty, D a diagram, and RR an editor's remark.
  constexpr std::array<std::string_view, 12> kRemarks = {
      "e.p.", "e.p", "ep", "n", "tn", "d", "rr", "mate", "checkmate", "white", "black", "resigns"};
  static const CharacterSet signs(R"([[:P:][:S:][:Greek:]-[@\}\u2654-\u265F]])");
  static const CharacterSet marks("[+#!?]");
  if (word.starts_with('$')) return {};
  const std::string_view move = WithoutMoveNumber(word);
  const std::string_view bare = marks.TrimEnd(move);
  if (std::ranges::count(kNullMoves, bare) > 0) return kNullMove;
  const bool is_move =
      !signs.TrimStart(move).empty() && std::ranges::count(kRemarks, Lower(bare)) == 0;
  return is_move ? move : std::string_view();
}

bool IsProse(std::string_view line) {
  const auto is_square = [](char file, char rank) {
    const bool is_file = (file >= 'a' && file <= 'h') || (file >= 'A' && file <= 'H');
    return is_file && rank >= '1' && rank <= '8';
  };
  return !line.starts_with("1.") && line.find_first_of("[{") == std::string_view::npos &&
         std::ranges::adjacent_find(line, is_square) == line.end();
}

}  // namespace alea::chess
