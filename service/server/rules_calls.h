#pragma once

// The calls of `RulesService`. Each throws `InputError`.

#include <string_view>

#include "alea/service/server/game_catalog.h"
#include "alea/v1/rules_service.pb.h"

namespace alea {

// In place of a model's id, on leaves of a game that no model fits.
inline constexpr std::string_view kNoModel = "none";

v1::NewGameResponse NewGame(const GameCatalog& games, const v1::NewGameRequest& request);
v1::ListActionsResponse ListActions(const GameCatalog& games,
                                    const v1::ListActionsRequest& request);
v1::ApplyActionResponse ApplyAction(const GameCatalog& games,
                                    const v1::ApplyActionRequest& request);

}  // namespace alea
