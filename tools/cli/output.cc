#include "alea/tools/cli/output.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <unistd.h>

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::cli {
namespace {

[[noreturn]] void FailOutput() {
  throw Error("cannot write to standard output: {}", std::generic_category().message(errno));
}

}  // namespace

void WriteOutput(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) FailOutput();
}

void FlushOutput() {
  if (std::fflush(stdout) != 0) FailOutput();
  if (std::ferror(stdout) != 0) throw Error("cannot write to standard output");
}

void Note(std::string_view message) { std::fputs(fmt::format("{}\n", message).c_str(), stderr); }

bool UseColour() { return ::isatty(STDOUT_FILENO) != 0 && !Variable("NO_COLOR"); }

std::string Printable(std::string_view text) {
  return ControlCharacters().Replace(AsUtf8(text), "?");
}

std::string ShellWord(std::string_view word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=_").find(c) != std::string_view::npos;
  });
  if (plain) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string FormatTable(const std::vector<std::vector<std::string>>& rows,
                        std::string_view alignment) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], DisplayWidth(Printable(row[i])));
    }
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const bool left = alignment[std::min(i, alignment.size() - 1)] == 'l';
      const std::string cell = Printable(row[i]);
      const std::string padding(widths[i] - DisplayWidth(cell), ' ');
      line += (left ? cell + padding : padding + cell) + "  ";
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

}  // namespace alea::cli
