#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "alea/core/game/variant.h"

namespace alea::cli {

struct WebGame {
  std::shared_ptr<const Variant> variant;
  // Without one, the page's own.
  std::optional<std::string> opponent;
  std::string side;
  std::optional<int64_t> seed;
  int threads = 1;
  bool json = false;
};

// Serves the page on loopback, opens it in the user's browser, and returns at Ctrl-C.
void PlayInBrowser(const WebGame& game);

}  // namespace alea::cli
