#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/training/targets/samples.h"

namespace alea {

// The samples of the latest games, to draw batches from. A policy's shares are kept in 16 bits.
class ReplayWindow {
 public:
  void Add(const Samples& game);
  // Drops the oldest games until both limits hold. The newest game always stays.
  void Trim(size_t max_positions, size_t max_bytes);

  // Replaces `batch` with `count` positions, drawn uniformly with replacement. The window must not
  // be empty.
  void Draw(size_t count, Rng& rng, Samples& batch) const;

  size_t positions() const { return positions_.size(); }
  // All that it has allocated.
  size_t bytes() const { return bytes_; }

 private:
  struct PackedGame {
    // Each position is in one piece, so that a draw waits for cold memory only once.
    std::vector<uint16_t> words;
    size_t positions = 0;

    size_t Bytes() const;
  };

  std::deque<PackedGame> games_;
  std::deque<const uint16_t*> positions_;
  size_t bytes_ = 0;
};

}  // namespace alea
