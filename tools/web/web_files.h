#pragma once

#include <span>

#include "alea/service/server/server_options.h"

namespace alea::cli {

// The page to play on: the other files of this folder.
std::span<const WebFile> WebFiles();

}  // namespace alea::cli
