#include "alea/training/targets/targets.h"

#include <algorithm>
#include <numeric>

#include "alea/selfplay/records/game_record.h"

namespace alea {

Samples SamplesOf(const Variant& variant, const v1::Game& game, float lambda) {
  Samples samples;
  std::vector<Player> movers;
  // For each ply, the result of the episode that ended just before it, if one did.
  std::vector<Result> episodes;
  int entry = 0;
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    movers.push_back(position.ToAct());
    episodes.push_back(position.EpisodeResult());
    position.Encode(samples.leaves);
    samples.policy.resize(samples.leaves.keys.size());
    float* shares = &samples.policy[samples.leaves.key_starts[ply]];
    if (!WasSearched(game, ply)) {
      shares[step.action] = 1;
      return;
    }
    const std::span<const ActionCode> legal = position.Actions();
    const int end = entry + static_cast<int>(game.policy_sizes(ply));
    const auto weights = game.policy_weights().begin();
    const float total = std::accumulate(weights + entry, weights + end, 0.0f);
    for (; entry < end; ++entry) {
      shares[std::ranges::find(legal, game.policy_actions(entry)) - legal.begin()] +=
          static_cast<float>(game.policy_weights(entry)) / total;
    }
  });

  samples.mover_values.resize(movers.size());
  samples.drawn.resize(movers.size());
  Result result = ResultOf(game);
  float white_target = WhiteValue(result);
  for (int ply = game.actions_size() - 1; ply >= 0; --ply) {
    if (WasSearched(game, ply)) {
      white_target =
          (1 - lambda) * game.white_values(ply) + lambda * (white_target - game.white_lucks(ply));
    }
    samples.mover_values[ply] = ValueFor(movers[ply], white_target);
    samples.drawn[ply] = result == Result::kDraw ? 1 : 0;
    if (episodes[ply] != Result::kUnfinished) {
      result = episodes[ply];
      white_target = WhiteValue(result);
    }
  }
  return samples;
}

}  // namespace alea
