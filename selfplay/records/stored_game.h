#pragma once

// Games by the rules that a user's files hold.

#include <memory>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"

namespace alea {

// As `LoadStoredVariant`, for rules from a file of the user's own. They may open their book, if it
// is still there.
std::shared_ptr<const Variant> LoadLocalRules(const std::string& toml, const std::string& source,
                                              std::vector<std::string> overrides = {});

// As `LoadVariant`, but `game` may also be a model, a record file, or a folder of either.
std::shared_ptr<const Variant> LoadGameOrStored(const std::string& game,
                                                const std::vector<std::string>& overrides);

}  // namespace alea
