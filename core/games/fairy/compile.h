#pragma once

#include <memory>

#include "alea/core/game/variant.h"
#include "alea/core/rules/family.h"

namespace alea::fairy {

// Whether the rules fit the orthodox board, which is faster. If so, the keys that only restate its
// rules are taken out. Throws `InputError`.
bool LeaveToOrthodoxBoard(const VariantRequest& request);

// The game on the general board. Throws `InputError`.
std::unique_ptr<Variant> Compile(const VariantRequest& request);

}  // namespace alea::fairy
