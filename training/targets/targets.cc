#include "alea/training/targets/targets.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "alea/core/game/run_view.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/seen_games.h"

namespace alea {

namespace {

constexpr const char* kLearnerTag = "Learner";

// Nothing if both sides' moves are to be learned.
std::optional<Player> LearnerOf(const v1::Game& game) {
  for (const v1::Tag& tag : game.tags()) {
    for (const Player player : {Player::kWhite, Player::kBlack}) {
      if (tag.name() == kLearnerTag && tag.value() == Name(player)) return player;
    }
  }
  return std::nullopt;
}

}  // namespace

void MarkLearner(Player learner, v1::Game& game) {
  v1::Tag& tag = *game.add_tags();
  tag.set_name(kLearnerTag);
  tag.set_value(Name(learner));
}

void MarkLabeller(const std::string& agent, v1::Game& game) {
  auto& tags = *game.mutable_tags();
  const auto is_mark = [](const v1::Tag& tag) {
    return tag.name() == kLearnerTag || tag.name() == kLabellerTag;
  };
  tags.erase(std::remove_if(tags.begin(), tags.end(), is_mark), tags.end());
  v1::Tag& tag = *tags.Add();
  tag.set_name(kLabellerTag);
  tag.set_value(agent);
}

Samples SamplesOf(const Variant& variant, const v1::Game& game, float lambda) {
  Samples samples;
  std::vector<Player> movers;
  // For each ply, the result of the episode that ended just before it, if one did.
  std::vector<Result> episodes;
  const std::optional<Player> learner = LearnerOf(game);
  const auto* run = variant.As<RunView>();
  const float discount = run != nullptr ? run->Discount() : 0;
  int entry = 0;
  Replay(variant, game, [&](const Position& position, int ply, Step step) {
    movers.push_back(position.ToAct());
    episodes.push_back(position.EpisodeResult());
    position.Encode(samples.leaves);
    samples.policy.resize(samples.leaves.keys.size());
    float* shares = &samples.policy[samples.leaves.key_starts[ply]];
    // A run's opponent is a part of its rules, so search should expect what it does.
    const bool teaches = discount > 0 || learner.value_or(movers.back()) == movers.back();
    if (!WasSearched(game, ply)) {
      shares[step.action] = teaches ? 1 : 0;
      return;
    }
    const std::span<const ActionCode> legal = position.Actions();
    const int end = entry + static_cast<int>(game.policy_sizes(ply));
    if (!teaches) entry = end;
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
  // A run that is not won is lost to whoever learns to finish it.
  float white_target = discount > 0 && result == Result::kDraw ? -1 : WhiteValue(result);
  for (int ply = game.actions_size() - 1; ply >= 0; --ply) {
    if (WasSearched(game, ply)) {
      // An opponent's values are of another evaluator, but its luck is luck all the same.
      const float keep = learner.value_or(movers[ply]) == movers[ply] ? lambda : 1;
      white_target =
          (1 - keep) * game.white_values(ply) + keep * (white_target - game.white_lucks(ply));
    }
    samples.mover_values[ply] = ValueFor(movers[ply], white_target);
    samples.drawn[ply] = result == Result::kDraw ? 1 : 0;
    if (episodes[ply] != Result::kUnfinished) {
      result = episodes[ply];
      white_target = (1 - discount) * WhiteValue(result) + discount * white_target;
    }
  }
  return samples;
}

}  // namespace alea
