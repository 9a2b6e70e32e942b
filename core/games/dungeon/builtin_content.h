#pragma once

#include <span>
#include <string_view>

namespace alea::dungeon {

struct ContentFile {
  std::string_view name;
  std::string_view toml;
};

// The files of `content/`, which CMake builds into the library.
std::span<const ContentFile> BuiltInContent();

}  // namespace alea::dungeon
