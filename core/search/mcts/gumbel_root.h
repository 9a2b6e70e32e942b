#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"

namespace alea {

// Spends the root's simulations by sequential halving among actions drawn with Gumbel noise, after
// Danihelka and others, "Policy improvement by planning with Gumbel" (2022). Values are the
// mover's. They are not rescaled to their range, which would blow up differences that are noise.
class GumbelRoot {
 public:
  explicit GumbelRoot(const MctsOptions& options) : scale_(options.scale), noise_(options.noise) {}

  // Draws up to `considered` of the actions.
  void Reset(std::span<const float> logits, size_t considered, Rng& rng);

  // The actions still in the running. A pass gives each of them one simulation.
  std::span<const uint16_t> candidates() const { return {order_.data(), running_}; }
  // Whose turn it is in this pass.
  size_t Next() const { return order_[in_pass_]; }
  void Advance() { in_pass_ = in_pass_ + 1 < running_ ? in_pass_ + 1 : 0; }
  bool IsBetweenPasses() const { return in_pass_ == 0; }

  void Update(size_t action, float value, uint32_t visits);
  // The action is proven to lose, so the best of those out of the running takes its place.
  void Retire(size_t action);

  // `progress` is the share of the budget that one more pass would bring us to.
  bool IsHalvingDue(double progress) const {
    return running_ > 2 && progress * phases_ > phase_ + 1;
  }
  // Call between passes.
  void Halve();

  // The best of the candidates.
  size_t Choice() const;

  // Writes the improved policy: the prior, shifted by what search found. Unvisited actions count
  // as a blend of the root's own value and the visited ones.
  void ImprovePolicy(float root_value, std::span<ActionReport> reports);

 private:
  struct Arm {
    float logit;
    float noisy_logit;
    float value;
    uint32_t visits;
    bool lost;
  };

  float ValueWeight() const { return (50 + static_cast<float>(most_visits_)) * scale_; }
  bool IsBetter(uint16_t a, uint16_t b) const;
  void KeepBest(size_t count);

  const float scale_;
  const float noise_;
  std::vector<Arm> arms_;
  // Every action; the first `running_` are the candidates.
  std::vector<uint16_t> order_;
  size_t running_ = 0;
  size_t in_pass_ = 0;
  std::vector<float> policy_;
  uint32_t most_visits_ = 0;
  int phase_ = 0;
  int phases_ = 0;
};

}  // namespace alea
