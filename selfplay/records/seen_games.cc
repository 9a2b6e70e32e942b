#include "alea/selfplay/records/seen_games.h"

#include <functional>
#include <string_view>

#include "alea/core/dice/rng.h"

namespace alea {

uint64_t HashOf(const v1::Game& game) {
  uint64_t hash = std::hash<std::string_view>()(game.start());
  for (int ply = 0; ply < game.actions_size(); ++ply) {
    hash = Mix(hash + (uint64_t{game.actions(ply)} << 32 | game.outcomes(ply)));
  }
  return hash;
}

bool SeenGames::Add(const RuleSet& rules, const v1::Game& game) {
  uint64_t hash = HashOf(game);
  for (const uint64_t part : {std::hash<std::string_view>()(rules.toml), game.seed(), game.index(),
                              static_cast<uint64_t>(game.result())}) {
    hash = Mix(hash + part);
  }
  size_t labeller = 0;
  for (const v1::Tag& tag : game.tags()) {
    if (tag.name() == kLabellerTag) labeller = std::hash<std::string_view>()(tag.value());
  }
  const auto [first, is_new] = hashes_.try_emplace(hash, labeller);
  has_rival_labels_ = has_rival_labels_ || first->second != labeller;
  copies_ += is_new ? 0 : 1;
  return is_new;
}

}  // namespace alea
