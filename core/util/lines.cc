#include "alea/core/util/lines.h"

#include <algorithm>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {

std::optional<std::string_view> LineReader::Next() {
  constexpr size_t kLongestLine = size_t{1} << 20;
  while (true) {
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    const size_t end =
        std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin();
    if (end < rest.size()) {
      start_ += end + 1;
      bytes_ += end + 1;
      const bool after_return = std::exchange(after_return_, rest[end] == '\r');
      if (after_return && rest[0] == '\n') continue;
      ++number_;
      return Trim(WithoutByteOrderMark(rest.substr(0, end)));
    }
    if (rest.size() > kLongestLine) {
      throw InputError("{}:{}: the line is longer than 1 MiB", path().string(), number_ + 1);
    }
    buffer_.erase(0, std::exchange(start_, 0));
    if (!text_.ReadSome(buffer_)) {
      if (buffer_.empty()) return std::nullopt;
      buffer_ += '\n';
    }
  }
}

bool LineReader::NextFile() {
  number_ = 0;
  after_return_ = false;
  return text_.NextFile();
}

void ForEachLine(const std::filesystem::path& path,
                 const std::function<void(std::string_view line)>& visit) {
  LineReader reader(path);
  size_t visited_at = 0;
  do {
    while (const std::optional<std::string_view> line = reader.Next()) {
      try {
        if (reader.bytes() - visited_at > LineReader::kMaxIdleBytes) {
          throw InputError("over the limit of {} MiB of blank lines and comments in a row",
                           LineReader::kMaxIdleBytes >> 20);
        }
        // DOS ends a file with Ctrl-Z.
        if (line->empty() || line->starts_with('#') || *line == "\x1A") continue;
        visited_at = reader.bytes();
        visit(*line);
      } catch (const InputError& error) {
        throw InputError("{}:{}: {}", reader.path().string(), reader.number(), error.what());
      }
    }
  } while (reader.NextFile());
}

}  // namespace alea
