#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace alea {

// Nothing if the variable is unset or empty.
inline std::optional<std::string> Variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == 0) return std::nullopt;
  return value;
}

// Our folder under the one that `xdg_variable` names, or else under `usual` in the home folder.
inline std::optional<std::filesystem::path> UserFolder(const char* xdg_variable,
                                                       const char* usual) {
  if (const auto folder = Variable(xdg_variable)) return std::filesystem::path(*folder) / "alea";
  if (const auto home = Variable("HOME")) return std::filesystem::path(*home) / usual / "alea";
  return std::nullopt;
}

}  // namespace alea
