#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "alea/core/util/text_file.h"

namespace alea {

// Streams the lines of what a `TextReader` reads, with any line ending. It waits for no more of a
// pipe than the line. Throws `InputError` for a line of more than 1 MiB.
class LineReader {
 public:
  // The most text that may go by without a position or a game. A tiny archive can hold terabytes.
  static constexpr size_t kMaxIdleBytes = size_t{64} << 20;

  explicit LineReader(const std::filesystem::path& path, std::string_view extension = {})
      : text_(path, extension) {}

  // The current file's next line, trimmed and less any byte-order mark. Valid until the next call.
  std::optional<std::string_view> Next();
  // Once a file has no more lines, moves to the archive's next. False if there is none.
  bool NextFile();

  // Of the latest line, from 1.
  size_t number() const { return number_; }
  // The bytes of all lines so far.
  size_t bytes() const { return bytes_; }
  const std::filesystem::path& path() const { return text_.path(); }

 private:
  TextReader text_;
  std::string buffer_;
  size_t start_ = 0;
  size_t number_ = 0;
  size_t bytes_ = 0;
  bool after_return_ = false;
};

// Visits each line that is neither blank nor a `#` comment. An `InputError` from `visit` gets the
// file and the line put before it.
void ForEachLine(const std::filesystem::path& path,
                 const std::function<void(std::string_view line)>& visit);

}  // namespace alea
