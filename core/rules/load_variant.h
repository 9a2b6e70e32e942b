#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"

namespace alea {

inline constexpr std::string_view kDefaultGame = "chess960+riisfeldt";

// `game` is SETUP+COMBAT, either half, a built-in variant, a TOML file or FILE.ini:NAME. Each
// override is KEY=VALUE.
// Throws `InputError`.
std::shared_ptr<const Variant> LoadVariant(std::string_view game,
                                           const std::vector<std::string>& overrides = {});

// Compiles the `RuleSet::toml` of a record, a model or a request; `source` names it in messages.
// It opens no file, so a book gives no starts unless an override names `setup.file` again.
std::shared_ptr<const Variant> LoadStoredVariant(std::string_view toml, std::string_view source,
                                                 const std::vector<std::string>& overrides = {});

// True for the names that `LoadVariant` takes without looking for a file.
bool IsBuiltInGame(std::string_view game);

}  // namespace alea
