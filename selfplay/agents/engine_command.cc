#include "alea/selfplay/agents/engine_command.h"

#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <optional>
#include <span>
#include <sstream>

#include <unistd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

bool PathExists(std::string_view path) {
  std::error_code error;
  return std::filesystem::exists(path, error);
}

std::optional<std::string> FindProgram(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    return PathExists(name) ? std::optional<std::string>(name) : std::nullopt;
  }
  // Debian installs engines in a folder that is often not on the path.
  const char* path = std::getenv("PATH");
  const std::string folders = std::string(path == nullptr ? "" : path) + ":/usr/games";
  for (const std::string_view folder : Split(folders, ':')) {
    const std::filesystem::path program = std::filesystem::path(folder) / name;
    if (std::error_code error;
        std::filesystem::is_regular_file(program, error) && ::access(program.c_str(), X_OK) == 0) {
      return program.string();
    }
  }
  return std::nullopt;
}

std::vector<std::string> SplitOutsideQuotes(std::string_view text) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(text)};
  while (!(stream >> std::ws).eof()) {
    stream >> std::quoted(words.emplace_back(), stream.peek() == '"' ? '"' : '\'');
    if (stream.fail()) throw InputError("cmd={} leaves a quote open", Quoted(text));
  }
  return words;
}

// True if the file system has something whose name runs on past the first of `words`, or if what
// follows it looks like the rest of a path and names nothing by itself.
bool MaySplitPath(std::string_view text, std::span<const std::string> words) {
  if (words.size() == 1 || !text.starts_with(words[0])) return false;
  for (size_t end = words[0].size() + 1; end <= text.size(); ++end) {
    const bool at_break = end == text.size() || text[end] == ' ' || text[end] == '/';
    if (at_break && PathExists(text.substr(0, end))) return true;
  }
  if (words[0].find('/') == std::string::npos) return false;
  for (const std::string& word : words.subspan(1)) {
    if (word.find_first_of("-/.") == 0 || PathExists(word)) break;
    if (word.find('/') != std::string::npos) return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> ParseEngineCommand(std::string_view text) {
  text = Trim(text);
  if (text.empty()) throw InputError("a uci agent needs its program, as in uci:cmd=stockfish");
  if (const std::optional<std::string> program = FindProgram(text)) return {*program};
  std::vector<std::string> words = SplitOutsideQuotes(text);
  if (MaySplitPath(text, words)) {
    throw InputError(
        "there is no program {}; if arguments follow the program, put its path in quotes, as in "
        "cmd='/opt/my engines/sf' --flag",
        Quoted(text));
  }
  words[0] = FindProgram(words[0]).value_or(words[0]);
  return words;
}

}  // namespace alea
