#include "alea/selfplay/records/record_stats.h"

namespace alea {

void RecordStats::Add(const Variant& variant, const v1::Game& game) {
  ++games;
  plies += game.actions_size();
  for (const uint32_t code : game.outcomes()) {
    attacks += code != Outcome::None().Code() ? 1 : 0;
    misses += code % 256 == Outcome::Damage(0).Code() ? 1 : 0;
  }
  ++results[game.result()];
  ++reasons[game.reason()];
  ++variants[variant.rules().name];
}

}  // namespace alea
