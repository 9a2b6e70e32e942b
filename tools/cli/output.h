#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

namespace alea::cli {

// Writes to standard output, and throws `Error` if that fails. `fmt::print` would hide the failure,
// and can then write outside the stream's buffer.
void WriteOutput(std::string_view text);
template <typename... Args>
void PrintText(fmt::format_string<Args...> format, Args&&... args) {
  WriteOutput(fmt::format(format, std::forward<Args>(args)...));
}
// Also throws `Error` if any earlier write was lost.
void FlushOutput();

// A line on standard error. One that cannot be written is no reason to end the work.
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
