#pragma once

#include <cstddef>
#include <string_view>

#include "alea/tests/support/games.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/targets/targets.h"

namespace alea::test {

inline ReplayWindow WindowOfGames(const Variant& variant, std::string_view agent, int games) {
  ReplayWindow window;
  for (const v1::Game& game : PlayGames(variant, agent, games)) {
    window.Add(SamplesOf(variant, game, 0.85f));
  }
  return window;
}

inline Samples BatchOf(const ReplayWindow& window, size_t size, uint64_t seed) {
  Rng rng(seed);
  Samples batch;
  window.Draw(size, rng)(0, size, batch);
  return batch;
}

}  // namespace alea::test
