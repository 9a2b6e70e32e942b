#pragma once

// Records of board games to and from PGN, as docs/formats.md describes.

#include <filesystem>
#include <string>

#include "alea/core/board/pgn_play.h"
#include "alea/core/game/variant.h"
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
  board::PgnTag rules_tag_;
};

struct ImportedGame {
  std::shared_ptr<const Variant> variant;
  v1::Game record;
};

// `index` is for a game whose tags give none. Throws `InputError`, naming the game.
ImportedGame ImportPgn(board::PgnPlayer& player, const board::PgnGame& game,
                       const std::filesystem::path& path, uint64_t index);

}  // namespace alea
