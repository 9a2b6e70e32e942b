#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "alea/selfplay/play/series.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/seen_games.h"

namespace alea {

// A series whose results are counted. The index of fixture n must be n, for every n.
struct Contest {
  Series series;
  // If set, it judges each game's luck.
  const AgentSpec* referee = nullptr;
  // If set, every finished game is kept here, and those that are already here are not played again.
  std::filesystem::path folder;
};

// Gives `receive` game 0, game 1 and so on without a gap, until it returns false. What it sees thus
// depends neither on the threads nor on interruptions, and quick games are not favoured. Returns
// false if `stop` came first. Throws `InputError` if the folder is in use, holds other games, or
// holds too many behind a gap.
bool PlayContest(const Contest& contest, const std::stop_token& stop,
                 const std::function<bool(const v1::Game&)>& receive);

}  // namespace alea
