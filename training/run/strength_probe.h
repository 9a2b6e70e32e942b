#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "alea/core/util/stopwatch.h"
#include "alea/selfplay/play/game_pool.h"
#include "alea/training/nets/net_kinds.h"
#include "alea/training/run/metrics_log.h"
#include "alea/training/run/recipe.h"

namespace alea {

// Plays a model against the recipe's opponents in small slices, between a learner's steps, so that
// it takes no more than its share of the run's time.
class StrengthProbe {
 public:
  // Throws `InputError` for a bad agent. `threads` are the run's. The references must outlive it.
  StrengthProbe(const Variant& variant, const Recipe& recipe, uint64_t seed, int threads);

  // True if it has time to spend.
  bool IsDue() const { return spent_seconds_ < share_ * age_.Seconds(); }
  // True between `Begin` and the end of the last opponent's match.
  bool HasModel() const { return model_ != nullptr; }

  void Begin(std::shared_ptr<const Net> model);
  // Plays one game or, with a resnet, one batch of leaves. Returns a match when it has ended.
  std::optional<Strength> Advance(const std::stop_token& stop);

 private:
  void BeginMatch(size_t opponent);

  const Variant& variant_;
  const Recipe& recipe_;
  const uint64_t seed_;
  AgentConfig agent_;
  std::vector<AgentSpec> opponents_;
  // Of the calling thread's time.
  double share_ = 0;
  const Stopwatch age_;
  double spent_seconds_ = 0;

  std::shared_ptr<const Net> model_;
  AgentSpec player_;
  size_t opponent_ = 0;
  std::optional<GamePool> games_;
  int begun_ = 0;
  int ended_ = 0;
  // The two games of each start.
  std::vector<Cluster> pairs_;
};

}  // namespace alea
