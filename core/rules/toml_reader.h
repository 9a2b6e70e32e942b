#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "alea/core/rules/settings.h"

namespace alea {

// Flattens a TOML document into dotted keys. `source` names it in messages, and paths in it are
// relative to `folder`. A list may hold values and lists, but no tables.
Settings ParseToml(std::string_view toml, std::string_view source,
                   const std::filesystem::path& folder = {});

inline constexpr size_t kMaxTomlBytes = size_t{4} << 20;
Settings ReadTomlFile(const std::filesystem::path& path);

// Reads "KEY=VALUE", as `--set` takes it. A value that is not TOML is taken as text, so
// `rules.check=ignore` and `combat.odds.pawn.queen=1/10` need no quotes.
Settings ParseAssignment(std::string_view assignment, std::string_view flag = "--set");

// `text` as a TOML string, quotes included, on one line.
std::string TomlString(std::string_view text);

}  // namespace alea
