#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/rules/settings.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/service/server/server_options.h"
#include "alea/service/server/worker_registry.h"
#include "alea/training/nets/trainer.h"

namespace alea {

struct LearnOptions {
  const Variant& variant;
  std::filesystem::path run;
  // The keys of `Recipe`. They replace those that the run has stored.
  Settings recipe;
  // A model file or a run's folder, whose weights a new run starts from.
  std::filesystem::path init;
  // In place of that.
  const Model* start = nullptr;
  Device device = Device::kCpu;
  // Without one, a run keeps its own, and a new one has 1.
  std::optional<uint64_t> seed;
  // The budget: the first of these that is positive. Two are for the whole run. If it was last
  // asked for the same `seconds` and did not finish them, only the rest is taken.
  int64_t games = 0;
  double cpu_seconds = 0;
  double seconds = 60;
  // Cores to use. The learner's thread plays games too whenever it has nothing to train on.
  int threads = 1;
  // False leaves all games to workers elsewhere.
  bool plays = true;
  ServerOptions server;
  // For the recipe's opponents.
  AgentContext agents;
};

struct LearnStatus {
  Address address;
  // Of this session.
  double seconds = 0;
  int64_t session_steps = 0;
  // The share of the budget that is gone. It is 1 only once all is done.
  double progress = 0;
  // Over the whole run.
  double run_seconds = 0;
  double cpu_seconds = 0;
  int64_t games = 0;
  int64_t positions = 0;
  int64_t steps = 0;
  Losses losses;
  std::shared_ptr<const SparseNet> net;
  // The newest model on disk.
  std::filesystem::path model;
  // Only in the last status.
  std::vector<WorkerStatus> workers;
  // As from `CheckLearnOptions`.
  std::vector<std::string> notices;
};

// Throws the `InputError` that `Learn` would for its recipe, its folder or its model to start from.
// It writes nothing, and asks for no device or port. Returns what is missing from the folder, and
// which settings change.
std::vector<std::string> CheckLearnOptions(const LearnOptions& options);

// Runs a learner, its gRPC server and its own players, until the budget is spent or `stop`. It then
// saves, so the same call goes on with the run.
//
// `observe` is called on the learner's thread: first before any game, then between steps.
LearnStatus Learn(const LearnOptions& options, const std::stop_token& stop,
                  const std::function<void(const LearnStatus&)>& observe = {});

}  // namespace alea
