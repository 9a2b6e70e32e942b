#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace alea {

// Streams a text file ("-" is standard input) and visits each line, trimmed, that is neither blank
// nor a `#` comment. An `InputError` from `visit` gets the file and the line put before it.
void ForEachLine(const std::filesystem::path& path,
                 const std::function<void(std::string_view line)>& visit);

}  // namespace alea
