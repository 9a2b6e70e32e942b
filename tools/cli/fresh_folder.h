#pragma once

#include <filesystem>
#include <string_view>

#include <fmt/format.h>

namespace alea::cli {

// The first of NAME, NAME-2 and so on that is not taken.
inline std::filesystem::path FreshFolder(std::string_view name) {
  std::filesystem::path folder = name;
  std::error_code error;
  for (int n = 2; std::filesystem::exists(folder, error); ++n) {
    folder = fmt::format("{}-{}", name, n);
  }
  return folder;
}

}  // namespace alea::cli
