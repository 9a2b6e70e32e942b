#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>

#include "alea/service/server/admission.h"
#include "alea/service/server/analyst.h"
#include "alea/service/server/batcher.h"
#include "alea/service/server/game_catalog.h"
#include "alea/service/server/model_registry.h"
#include "alea/service/server/worker_registry.h"

namespace alea {

class GameIntake;

// What the services share.
struct Backend {
  Backend(const ServerOptions& options, const ModelRegistry& registry, GameIntake* learner)
      : log(options.log),
        models(registry),
        intake(learner),
        admission(options),
        // On a GPU, one thread packs its pass while the device runs the other's.
        batcher([&] { return registry.UsesGpu() ? 2 : options.limits.searches; }),
        games(registry, options.games),
        analyst(games, registry, batcher, options.limits) {}

  const Logger log;
  const ModelRegistry& models;
  // Null unless a learner serves.
  GameIntake* const intake;
  Admission admission;
  Batcher batcher;
  GameCatalog games;
  Analyst analyst;
  WorkerRegistry workers;
  // Ends the endless streams.
  std::stop_source draining;
  std::atomic<int64_t> evaluated_leaves = 0;
  std::atomic<int64_t> duplicate_games = 0;
  std::atomic<int64_t> submitted_bytes = 0;
  std::atomic<int64_t> model_bytes = 0;
};

}  // namespace alea
