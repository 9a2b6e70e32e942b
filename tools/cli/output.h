#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

namespace alea::cli {

// A line on standard error.
void Note(std::string_view message);

// True if standard output is a terminal and NO_COLOR is not set.
bool UseColour();

// `text` with control characters made harmless, for names that came from a file.
std::string Printable(std::string_view text);
// `word` as a shell reads it back, for commands that we suggest.
std::string ShellWord(std::string_view word);

// "61.3%".
inline std::string Percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

// Aligned columns. `alignment` has an 'l' or an 'r' for each; the last stands for any more.
std::string FormatTable(const std::vector<std::vector<std::string>>& rows,
                        std::string_view alignment = "lr");

}  // namespace alea::cli
