#pragma once

// The one rule for which model answers when nobody has named one.

#include <cstddef>
#include <optional>
#include <span>

#include "alea/core/eval/model.h"

namespace alea {

// Whether they differ in no more than `DefaultModel` allows.
bool PlayAlike(const RuleSet& a, const RuleSet& b);

// Only a model that learned rules like the variant's will do: they may differ in their name, their
// starts and the length at which a game is drawn, and in nothing else. Of those, a user's own
// goes before a shipped one, then one of these very rules, then one of the same setup, and then the
// first. Returns its index.
std::optional<size_t> DefaultModel(std::span<const ModelInfo> models, const Variant& variant,
                                   bool only_sparse = false);

}  // namespace alea
