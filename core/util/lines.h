#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "alea/core/util/files.h"

namespace alea {

// Streams a text file ("-" is standard input), with any line ending. Throws `InputError` for UTF-16
// and for a line of more than 1 MiB.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path) : file_(File::Open(path)) {}

  // The next line, trimmed and less any byte-order mark. Valid until the next call.
  std::optional<std::string_view> Next();

  // Of the latest line, from 1.
  size_t number() const { return number_; }
  const std::filesystem::path& path() const { return file_.path(); }

 private:
  File file_;
  std::string buffer_;
  size_t start_ = 0;
  size_t number_ = 0;
  bool after_return_ = false;
};

// Visits each line that is neither blank nor a `#` comment. An `InputError` from `visit` gets the
// file and the line put before it.
void ForEachLine(const std::filesystem::path& path,
                 const std::function<void(std::string_view line)>& visit);

}  // namespace alea
