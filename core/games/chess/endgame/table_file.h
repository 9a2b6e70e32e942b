#pragma once

// Tables on disk: a line that names the format, a CRC32C of the rest, then each slice's `starts`
// and `changes` as they lie in memory. They are a cache, so a bad file is simply computed again.

#include <filesystem>
#include <string>

#include "alea/core/games/chess/endgame/table.h"

namespace alea::endgame {

// Differs for any two tables whose values can differ.
std::string TableFileName(const chess::Rules& rules, chess::Piece man);

// Throws `Error`.
void SaveTable(Table& table, const std::filesystem::path& path);

// Throws `InputError` for a file that cannot be read, is damaged or has another format.
void LoadTable(const std::filesystem::path& path, Table& table);

}  // namespace alea::endgame
