#pragma once

// The syntax of an agent's text, "KIND[:key=value,...]". A value in double quotes may hold commas,
// and two quotes within it stand for one.

#include <string>
#include <string_view>

#include "alea/core/rules/settings.h"

namespace alea {

// In lower case.
std::string KindOf(std::string_view text);
// Throws `InputError`, also for a key that is given twice.
Settings ReadKeys(std::string_view text);
// `value` as `ReadKeys` reads it back, in quotes if it needs them.
std::string KeyValue(std::string_view value);

}  // namespace alea
