#pragma once

#include <string_view>
#include <vector>

#include "alea/selfplay/play/series.h"

namespace alea::test {

// Games 0 to `games` - 1 of an agent against itself.
inline std::vector<v1::Game> PlayGames(const Variant& variant, const AgentSpec& agent,
                                       uint64_t games, int threads = 1) {
  const auto fixture = [](uint64_t n) { return Fixture{.seed = 1, .index = n, .start_index = n}; };
  std::vector<v1::Game> records;
  PlaySeries({variant, agent, agent, games, fixture, threads}, {},
             [&](PlayedGame game) { records.push_back(std::move(game.record)); });
  return records;
}

inline std::vector<v1::Game> PlayGames(const Variant& variant, std::string_view agent,
                                       uint64_t games, int threads = 1) {
  return PlayGames(variant, ParseAgent(agent, variant), games, threads);
}

}  // namespace alea::test
