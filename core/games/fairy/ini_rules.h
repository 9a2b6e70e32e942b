#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "alea/core/rules/settings.h"

namespace alea::fairy {

// Turns a section of one of Fairy-Stockfish's files into the keys of a rule file, each with the
// line that it came from. Throws `InputError`, also for a key that Alea cannot honour.
Settings ParseIniRules(std::string_view text, const std::string& source, std::string_view section);
Settings ReadIniRules(const std::filesystem::path& file, std::string_view section);

}  // namespace alea::fairy
