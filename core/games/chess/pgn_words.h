#pragma once

// The words of PGN's move text, as programs and people write them.

#include <optional>
#include <string_view>

namespace alea::chess {

// What every spelling of a null move is read as.
inline constexpr std::string_view kNullMove = "--";

// `text` from its first character that is more than a separator.
std::string_view SkipSeparators(std::string_view text);

// The word that `text` starts with. "1 - 0" and "e8(Q)" are one word each.
std::string_view FirstWord(std::string_view text);

// "1-0", "0-1", "1/2-1/2" or "*", if `word` means one of them.
std::optional<std::string_view> AsResult(std::string_view word);

// `word` less its move number. Empty if it is only a number, an annotation or a remark.
std::string_view AsMove(std::string_view word);

// Whether a line between games is a title or a remark, in which no game can start.
bool IsProse(std::string_view line);

}  // namespace alea::chess
