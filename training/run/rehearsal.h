#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "alea/selfplay/records/record_reader.h"
#include "alea/training/replay/replay_window.h"
#include "alea/training/run/run_records.h"

namespace alea {

// Brings a run's older games back from its records. A window that fits in memory holds too few
// games for a long run, whose net would fit those and forget the rest.
//
// Each of several readers trails the run at a fixed share of its games. So what comes back depends
// only on how many games there are, and there is nothing to save.
class Rehearsal {
 public:
  using Packer = std::function<PackedGame(const v1::Game&)>;

  // Older games come back once for this many new ones.
  static constexpr int64_t kLotGames = 32;

  // `records` must outlive it, and `pack` is called on up to `threads` at once.
  Rehearsal(RunRecords& records, int readers, int threads, Packer pack);

  // What comes back when the run reaches `games`. Those that are deleted, damaged or replaced are
  // left out. For the thread that tends the records.
  std::vector<PackedGame> GamesAt(int64_t games);

 private:
  class Reader {
   public:
    // Visits the games numbered from `first` up to `end`.
    void Read(const RunRecords& records, int64_t first, int64_t end,
              const std::function<void(const v1::Game&)>& visit);

   private:
    bool OpenNextFile(const RunRecords& records, int64_t first, int64_t end);

    // The latest that was opened.
    std::filesystem::path file_;
    std::optional<GameReader> games_;
    // The numbers of the next game, and of the last call's `end`.
    int64_t next_ = 0;
    int64_t end_ = 0;
  };

  RunRecords& records_;
  const int threads_;
  const Packer pack_;
  std::vector<Reader> readers_;
};

}  // namespace alea
