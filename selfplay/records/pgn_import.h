#pragma once

// PGN games as records, as docs/formats.md describes.

#include <cstdint>
#include <filesystem>
#include <memory>

#include "alea/core/game/variant.h"
#include "alea/core/games/chess/pgn_play.h"
#include "alea/v1/record.pb.h"

namespace alea {

struct ImportedGame {
  std::shared_ptr<const Variant> variant;
  v1::Game record;
};

// `index` is for a game whose tags give none. Throws `InputError`, naming the game.
ImportedGame ImportPgn(chess::PgnPlayer& player, const chess::PgnGame& game,
                       const std::filesystem::path& path, uint64_t index);

}  // namespace alea
