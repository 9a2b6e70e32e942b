#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "alea/core/dice/rng.h"
#include "alea/core/rules/family.h"

namespace alea::chess {

// Keeps a position of a book unless its game is over, and returns how many it has kept in all.
using KeepStart = std::function<size_t(std::string_view position)>;

// Reads the file that `setup.file` names, and returns what draws the number of a start, with
// replacement. Stored rules do not open the file, and then drawing throws `InputError`.
std::function<size_t(Rng&)> ReadBook(const VariantRequest& request, const KeepStart& keep);

}  // namespace alea::chess
