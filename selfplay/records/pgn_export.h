#pragma once

// Records of board games as PGN, as docs/formats.md describes.

#include <string>

#include "alea/core/game/board_view.h"
#include "alea/v1/record.pb.h"

namespace alea {

class PgnExporter {
 public:
  // One game, with the blank line after it. Throws `InputError` unless it is a board game that
  // replays.
  std::string Export(const Variant& variant, const v1::Game& game);

 private:
  // The tag takes a compilation to find, so the latest is kept.
  std::string rules_toml_;
  PgnTag rules_tag_;
};

}  // namespace alea
