#pragma once

#include <filesystem>
#include <string_view>

#include <fmt/format.h>

namespace alea::cli {

// The first of NAME, NAME-2 and so on that is not taken, with `extension` after each.
inline std::filesystem::path FreshFile(std::string_view name, std::string_view extension) {
  std::filesystem::path path = fmt::format("{}{}", name, extension);
  std::error_code error;
  for (int n = 2; std::filesystem::exists(std::filesystem::symlink_status(path, error)); ++n) {
    path = fmt::format("{}-{}{}", name, n, extension);
  }
  return path;
}

inline std::filesystem::path FreshFolder(std::string_view name) { return FreshFile(name, ""); }

}  // namespace alea::cli
