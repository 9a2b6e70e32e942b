#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include "alea/selfplay/play/game_runner.h"

namespace alea {

// Games between two agents.
struct Series {
  const Variant& variant;
  // Plays White, unless a fixture is swapped.
  const AgentSpec& first;
  const AgentSpec& second;
  uint64_t games = 0;
  // Describes game n, for n from 0. Thread-safe.
  std::function<Fixture(uint64_t n)> fixture;
  int threads = 1;
  // If set, it gets each finished game on the thread that played it. Thread-safe.
  std::function<void(v1::Game& game)> annotate;
};

// Plays a series on TBB. Agents that evaluate in batches play many games at once on each thread.
//
// `receive` gets one game at a time, in the series's order whatever the threads; memory does not
// grow with their number. On `stop`, or when anything throws, the games under way are dropped and
// every finished one is still received, unless `receive` threw. The last few may have gaps.
void PlaySeries(const Series& series, const std::stop_token& stop,
                const std::function<void(PlayedGame)>& receive);

}  // namespace alea
