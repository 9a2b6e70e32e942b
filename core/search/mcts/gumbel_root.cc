#include "alea/core/search/mcts/gumbel_root.h"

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
    arms_[i] = {logits[i], logits[i] + noise_ * policy_[i], 0, 0, false};
  }
  most_visits_ = 0;
  order_.resize(logits.size());
  std::iota(order_.begin(), order_.end(), 0);
  running_ = order_.size();
  in_pass_ = 0;
  KeepBest(std::min(considered, logits.size()));
  phase_ = 0;
  phases_ = std::bit_width(running_ - 1);
}

void GumbelRoot::Update(size_t action, float value, uint32_t visits) {
  arms_[action].value = value;
  arms_[action].visits = visits;
  most_visits_ = std::max(most_visits_, visits);
}

void GumbelRoot::Retire(size_t action) {
  arms_[action].lost = true;
  const auto place = std::ranges::find(order_, action);
  const std::span<uint16_t> out = std::span(order_).subspan(running_);
  if (out.empty() || place - order_.begin() >= static_cast<ptrdiff_t>(running_)) return;
  uint16_t& best =
      *std::ranges::min_element(out, [this](uint16_t a, uint16_t b) { return IsBetter(a, b); });
  if (!arms_[best].lost) std::swap(*place, best);
}

void GumbelRoot::Halve() {
  ++phase_;
  KeepBest((running_ + 1) / 2);
}

size_t GumbelRoot::Choice() const {
  return std::ranges::min(candidates(), [this](uint16_t a, uint16_t b) { return IsBetter(a, b); });
}

// A strict total order, so that every standard library sorts alike.
bool GumbelRoot::IsBetter(uint16_t a, uint16_t b) const {
  const Arm& first = arms_[a];
  const Arm& second = arms_[b];
  if (first.lost != second.lost) return second.lost;
  if ((first.visits > 0) != (second.visits > 0)) return first.visits > 0;
  const float first_score = first.noisy_logit + ValueWeight() * first.value;
  const float second_score = second.noisy_logit + ValueWeight() * second.value;
  return first_score != second_score ? first_score > second_score : a < b;
}

void GumbelRoot::KeepBest(size_t count) {
  const std::span<uint16_t> running = std::span(order_).first(running_);
  std::ranges::partial_sort(running, running.begin() + static_cast<ptrdiff_t>(count),
                            [this](uint16_t a, uint16_t b) { return IsBetter(a, b); });
  running_ = count;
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
