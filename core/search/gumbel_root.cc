#include "alea/core/search/gumbel_root.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "alea/core/util/portable_math.h"

namespace alea {

void GumbelRoot::Reset(std::span<const float> logits, size_t considered, Rng& rng) {
  arms_.resize(logits.size());
  policy_.resize(logits.size());
  for (float& uniform : policy_) uniform = rng.UniformFloat();
  for (float& gumbel : policy_) gumbel = -Log(-Log(gumbel));
  for (size_t i = 0; i < logits.size(); ++i) {
    arms_[i] = {logits[i], logits[i] + noise_ * policy_[i], 0, 0};
  }
  most_visits_ = 0;
  candidates_.resize(logits.size());
  std::iota(candidates_.begin(), candidates_.end(), 0);
  KeepBest(std::min(considered, logits.size()));
  phase_ = 0;
  phases_ = std::bit_width(candidates_.size() - 1);
}

void GumbelRoot::Update(size_t action, float value, uint32_t visits) {
  arms_[action].value = value;
  arms_[action].visits = visits;
  most_visits_ = std::max(most_visits_, visits);
}

void GumbelRoot::HalveIfDue(double progress) {
  if (candidates_.size() <= 2 || progress * phases_ <= phase_ + 1) return;
  ++phase_;
  KeepBest((candidates_.size() + 1) / 2);
}

size_t GumbelRoot::Choice() const {
  return std::ranges::min(candidates_, [this](uint16_t a, uint16_t b) { return IsBetter(a, b); });
}

// A strict total order, so that every standard library sorts alike. A win in hand comes first.
bool GumbelRoot::IsBetter(uint16_t a, uint16_t b) const {
  const Arm& first = arms_[a];
  const Arm& second = arms_[b];
  if ((first.visits > 0) != (second.visits > 0)) return first.visits > 0;
  if ((first.value >= 1) != (second.value >= 1)) return first.value >= 1;
  const float first_score = first.noisy_logit + ValueWeight() * first.value;
  const float second_score = second.noisy_logit + ValueWeight() * second.value;
  return first_score != second_score ? first_score > second_score : a < b;
}

void GumbelRoot::KeepBest(size_t count) {
  std::ranges::partial_sort(candidates_, candidates_.begin() + static_cast<ptrdiff_t>(count),
                            [this](uint16_t a, uint16_t b) { return IsBetter(a, b); });
  candidates_.resize(count);
}

void GumbelRoot::ImprovePolicy(float root_value, std::span<ActionReport> reports) {
  std::ranges::transform(arms_, policy_.begin(), &Arm::logit);
  Softmax(policy_);
  float visits = 0;
  float visited_prior = 0;
  float weighted_value = 0;
  for (size_t i = 0; i < arms_.size(); ++i) {
    const float prior = arms_[i].visits > 0 ? policy_[i] : 0;
    visits += static_cast<float>(arms_[i].visits);
    visited_prior += prior;
    weighted_value += prior * arms_[i].value;
  }
  const float blend = visits > 0
                          ? (root_value + visits * weighted_value / visited_prior) / (1 + visits)
                          : root_value;
  for (size_t i = 0; i < arms_.size(); ++i) {
    policy_[i] = arms_[i].logit + ValueWeight() * (arms_[i].visits > 0 ? arms_[i].value : blend);
  }
  Softmax(policy_);
  for (size_t i = 0; i < arms_.size(); ++i) reports[i].policy = policy_[i];
}

}  // namespace alea
