#pragma once

// A tag of PGN, such as [White "Name"], as text.

#include <optional>
#include <string>
#include <string_view>

#include "alea/core/game/board_view.h"

namespace alea::chess {

// Takes the tag that `text` starts with off it, if it is one. As in people's files, quotes and
// backslashes in the value may lack their escapes, and the quotes around it may be curly or
// missing.
std::optional<PgnTag> TakeTag(std::string_view& text);

// The tag as the standard has it, in lines of at most 255 bytes. A longer value goes on in further
// tags: White, White_Continued00001, and so on.
std::string FormatTag(const PgnTag& tag);

// The name of the tag that the one with this name continues, or nothing.
std::string_view ContinuedTag(std::string_view name);

}  // namespace alea::chess
