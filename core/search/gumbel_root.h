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
  std::span<const uint16_t> candidates() const { return candidates_; }

  void Update(size_t action, float value, uint32_t visits);

  // Call between passes, with the share of the budget that one more pass would bring us to.
  void HalveIfDue(double progress);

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
  };

  float ValueWeight() const { return (50 + static_cast<float>(most_visits_)) * scale_; }
  bool IsBetter(uint16_t a, uint16_t b) const;
  void KeepBest(size_t count);

  const float scale_;
  const float noise_;
  std::vector<Arm> arms_;
  std::vector<uint16_t> candidates_;
  std::vector<float> policy_;
  uint32_t most_visits_ = 0;
  int phase_ = 0;
  int phases_ = 0;
};

}  // namespace alea
