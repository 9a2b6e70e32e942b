#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "alea/service/learner/game_intake.h"
#include "alea/service/server/model_registry.h"

namespace alea {

// The schedule of a run that repeats. Its games are played in rounds, and reach the records and the
// learner in their order, a round at a time. The learner publishes a model after each, and that
// opens the third round from there. So two rounds can be played while it trains, and yet no game's
// model depends on the threads or the time. Thread-safe.
class Rounds {
 public:
  static constexpr size_t kOpen = 3;

  // Games are numbered from the start of the run.
  struct Round {
    int64_t first = 0;
    int64_t end = 0;
    ModelRegistry::Entry model;
    ModelRegistry::Entry past;
  };
  struct Turn {
    Round round;
    uint64_t index = 0;
  };

  // `intake` must outlive it.
  explicit Rounds(GameIntake& intake) : intake_(intake) {}

  // The games before `stored` are in the records. A game's index is its number plus `index_offset`.
  void Begin(int64_t stored, int64_t index_offset);
  // Adds a round after the last. It ends the schedule instead if a worker has called.
  void Open(Round round);
  void CloseOldest();
  // For the rest of the session. Games that wait for the others of their round are dropped.
  void End();

  bool IsOn() const;
  std::vector<Round> open() const;
  int64_t index_offset() const { return index_offset_; }

  // Nothing until another round opens.
  std::optional<Turn> Next();
  bool HasNext() const;
  // Whoever completes the oldest round stores it.
  void Finish(v1::Game&& game, PackedGame&& packed);

 private:
  GameIntake& intake_;
  int64_t index_offset_ = 0;

  // Taken before `mutex_`, and held while rounds are stored.
  std::mutex storing_;
  mutable std::mutex mutex_;
  bool on_ = false;
  std::deque<Round> open_;
  int64_t next_ = 0;
  int64_t stored_ = 0;
  std::map<int64_t, std::pair<v1::Game, PackedGame>> finished_;
};

}  // namespace alea
