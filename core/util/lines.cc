#include "alea/core/util/lines.h"

#include <string>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea {

void ForEachLine(const std::filesystem::path& path,
                 const std::function<void(std::string_view line)>& visit) {
  constexpr size_t kLongestLine = size_t{1} << 20;
  File file = File::Open(path);
  std::string buffer;
  size_t number = 0;
  for (bool more = true; more;) {
    more = file.ReadSome(buffer) > 0;
    if (number == 0) RefuseUtf16(buffer, file.path());
    if (!more) buffer += '\n';
    size_t start = 0;
    for (size_t end; (end = buffer.find_first_of("\r\n", start)) != std::string::npos;) {
      // A carriage return may be half of a line ending whose other half is yet to be read.
      if (buffer[end] == '\r' && end + 1 == buffer.size()) break;
      const std::string_view line =
          Trim(WithoutByteOrderMark(std::string_view(buffer).substr(start, end - start)));
      start = end + (buffer.compare(end, 2, "\r\n") == 0 ? 2 : 1);
      ++number;
      if (line.empty() || line.starts_with('#')) continue;
      try {
        visit(line);
      } catch (const InputError& error) {
        throw InputError("{}:{}: {}", file.path().string(), number, error.what());
      }
    }
    buffer.erase(0, start);
    if (buffer.size() > kLongestLine) {
      throw InputError("{}:{}: the line is longer than 1 MB", file.path().string(), number + 1);
    }
  }
}

}  // namespace alea
