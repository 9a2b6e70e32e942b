#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "alea/core/game/variant.h"
#include "alea/tools/cli/command.h"

namespace alea::cli {

// --position, --positions and --after.
struct PositionFlags {
  std::optional<std::string> position;
  std::optional<std::string> file;
  std::string after;

  void Declare(Flags& flags);

  // Visits each position, streaming a file. With neither flag it is the start for `seed`.
  // `begin` sees it before the actions of --after.
  void ForEach(const Variant& variant, uint64_t seed,
               const std::function<void(std::unique_ptr<Position>)>& visit,
               const std::function<void(const Position&)>& begin = {}) const;
};

// Prints the position that an answer is about, and the result of a game that is over.
void PrintHeading(const Position& position);

}  // namespace alea::cli
