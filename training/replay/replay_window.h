#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/training/targets/samples.h"

namespace alea {

// A game's samples, as small as they can be. A policy's shares are kept in 16 bits.
class PackedGame {
 public:
  explicit PackedGame(const Samples& game);

  size_t size() const { return starts_.size(); }
  bool drawn() const { return drawn_; }
  const uint16_t* Position(size_t index) const { return &words_[starts_[index]]; }
  // What it takes in a window.
  size_t Bytes() const;

 private:
  // Each position is in one piece, so that a draw waits for cold memory only once.
  std::vector<uint16_t> words_;
  std::vector<uint32_t> starts_;
  bool drawn_;
};

// The samples of the latest games, to draw batches from.
class ReplayWindow {
 public:
  void Add(PackedGame game);
  void Add(const Samples& game) { Add(PackedGame(game)); }
  // Drops the oldest games until both limits hold. The newest game always stays.
  void Trim(size_t max_positions, size_t max_bytes);

  // Picks `count` positions, uniformly with replacement. The window must not be empty, and must
  // not change while the source is in use.
  SampleSource Draw(size_t count, Rng& rng) const;

  size_t positions() const { return positions_.size(); }
  // All that it has allocated.
  size_t bytes() const { return bytes_; }

 private:
  std::deque<PackedGame> games_;
  std::deque<const uint16_t*> positions_;
  size_t bytes_ = 0;
};

}  // namespace alea
