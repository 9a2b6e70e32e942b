#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include <tbb/task_arena.h>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/tools/python/native/state.h"

namespace alea::python {

// Many games that step together, and start again when they end. Place i plays the games i,
// i + count and so on of the seed's series, so nothing depends on the threads. It knows no Python.
class VectorEnv {
 public:
  struct Options {
    size_t count = 1;
    int threads = 1;
    // If set, it plays one side, and must outlive the environment.
    const AgentSpec* opponent = nullptr;
    // The caller's side against it. Without one, the sides alternate.
    std::optional<Player> side;
  };

  // Where a call writes, with a row for each place. `planes` may be null.
  struct Output {
    float* planes;
    bool* masks;
    int8_t* to_act;
    float* rewards;
    bool* dones;
  };

  VectorEnv(GamePointer game, const Options& options);

  const DenseGame& game() const { return *game_; }
  size_t size() const { return places_.size(); }

  void Reset(uint64_t seed, const Output& output, const std::stop_token& stop);
  // Throws `InputError`, with nothing changed, if an action is not legal. After any other failure,
  // or `stop`, it needs a `Reset`.
  void Step(std::span<const int64_t> actions, const Output& output, const std::stop_token& stop);

  // These throw `InputError` before a `Reset`.
  std::span<const uint16_t> FeaturesAt(size_t place) const;
  int RandomActionAt(size_t place);
  State StateAt(size_t place) const;

 private:
  struct Place {
    uint64_t index = 0;
    std::unique_ptr<Position> position;
    std::vector<alea::Step> steps;
    EncodedPosition encoded;
    Rng dice;
    // For the opponent, and for `RandomActionAt`.
    Rng search;
    Rng random;
    // Who the reward is for, and the index of the action that the caller chose.
    Player side = Player::kWhite;
    size_t chosen = 0;
    std::unique_ptr<Agent> opponent;
    std::unique_ptr<Decision> decision;
    // Games that have ended since the caller last acted.
    int idle_games = 0;
  };

  // The places that one thread steps, whose opponents share their batches.
  struct Shard {
    size_t first = 0;
    size_t end = 0;
    std::unique_ptr<LeafQueue> queue;
  };

  void CheckReady() const;
  void Begin(Place& place, uint64_t index) const;
  static void Play(Place& place, size_t action);
  // Plays on until the caller must act. False if the opponent waits for its evaluator.
  bool Advance(size_t number, const Output& output, const std::stop_token& stop);
  void Observe(size_t number, const Output& output);
  // Calls `first` for each place, and then advances and observes it.
  template <typename First>
  void ForAll(const First& first, const Output& output, const std::stop_token& stop);

  const GamePointer game_;
  const Options options_;
  std::vector<Shard> shards_;
  std::vector<Place> places_;
  tbb::task_arena arena_;
  uint64_t seed_ = 0;
  bool is_ready_ = false;
};

}  // namespace alea::python
