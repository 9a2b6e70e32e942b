#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>

#include "alea/service/analyst.h"
#include "alea/service/batcher.h"
#include "alea/service/front_desk.h"
#include "alea/service/game_catalog.h"
#include "alea/service/model_shelf.h"
#include "alea/service/roster.h"

namespace alea {

class GameIntake;

// What the services share.
struct Backend {
  Backend(const ServerOptions& options, const ModelShelf& shelf, GameIntake* learner)
      : log(options.log),
        models(shelf),
        intake(learner),
        desk(options),
        // On a GPU, one thread packs its pass while the device runs the other's.
        batcher([&] { return shelf.UsesGpu() ? 2 : options.limits.searches; }),
        games(shelf),
        analyst(games, shelf, batcher, options.limits) {}

  const Logger log;
  const ModelShelf& models;
  // Null unless a learner serves.
  GameIntake* const intake;
  FrontDesk desk;
  Batcher batcher;
  GameCatalog games;
  Analyst analyst;
  Roster roster;
  // Ends the endless streams.
  std::stop_source draining;
  std::atomic<int64_t> evaluated_leaves = 0;
  std::atomic<int64_t> duplicate_games = 0;
  std::atomic<int64_t> submitted_bytes = 0;
  std::atomic<int64_t> model_bytes = 0;
};

}  // namespace alea
