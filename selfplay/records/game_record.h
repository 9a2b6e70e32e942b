#pragma once

// Building and reading one `v1::Game`.

#include <functional>
#include <memory>

#include "alea/core/game/steps.h"
#include "alea/core/game/variant.h"
#include "alea/core/search/agent.h"
#include "alea/v1/record.pb.h"

namespace alea {

// A policy's weights are out of this.
inline constexpr int kPolicyScale = 1000;
// The reason of a game that ended by something outside the rules, such as resignation.
inline constexpr const char* kRecordedReason = "recorded";

v1::Rules ToProto(const RuleSet& rules);
v1::Result ToProto(Result result);
Result ResultOf(const v1::Game& game);
// 1, 1/2 or 0.
inline double WhitePointsOf(const v1::Game& game) { return (1 + WhiteValue(ResultOf(game))) / 2; }
// False for a ply that has no search value and no policy.
inline bool WasSearched(const v1::Game& game, int ply) {
  return !game.policy_sizes().empty() && game.policy_sizes(ply) > 0;
}

// Call before applying `step` to `position`.
void AppendStep(const Position& position, Step step, v1::Game& game);
// Adds what search found to the ply that `AppendStep` has just added. `outcome` indexes the
// action's outcomes.
void AppendSearch(const Position& position, const Decision& decision, size_t outcome,
                  v1::Game& game);
// Sets the result and the reason, and fills the search columns up to the last ply.
void FinishGame(Verdict verdict, v1::Game& game);

// Throws `InputError` if the columns differ in length or hold a value out of range, NaN included.
void CheckColumns(const v1::Game& game);

// Gets the position before each ply, the ply's number, and what was played.
using PlyVisitor = std::function<void(const Position& position, int ply, Step step)>;

// Plays the game again and returns its last position. Throws `InputError` unless every action is
// legal, every outcome possible, every policy over legal actions, and the result as recorded.
std::unique_ptr<Position> Replay(const Variant& variant, const v1::Game& game,
                                 const PlyVisitor& visit = {});

}  // namespace alea
