#include "alea/training/nets/trainer.h"

#include <algorithm>
#include <cmath>

#include "alea/training/nets/net_kinds.h"

namespace alea {

void Losses::Follow(const Losses& latest, int64_t count) {
  if (!std::isfinite(latest.value + latest.policy)) {
    throw Diverged("the loss is no longer finite; try a lower train.learning_rate");
  }
  const double share = 1 / static_cast<double>(std::min<int64_t>(count, 100));
  value += share * (latest.value - value);
  policy += share * (latest.policy - policy);
}

std::unique_ptr<Trainer> MakeTrainer(const TrainerOptions& options) {
  return FindNetKind(options.architecture).new_trainer(options);
}

}  // namespace alea
