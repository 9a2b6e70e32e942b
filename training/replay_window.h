#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "alea/core/dice/rng.h"
#include "alea/training/samples.h"

namespace alea {

// The samples of the latest games, to draw batches from.
class ReplayWindow {
 public:
  void Add(Samples game);
  // Drops the oldest games until both limits hold. The newest game always stays.
  void Trim(size_t max_positions, size_t max_bytes);

  // Replaces `batch` with `count` positions, drawn uniformly with replacement. The window must not
  // be empty.
  void Draw(size_t count, Rng& rng, Samples& batch) const;

  size_t positions() const { return positions_.size(); }
  size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    const Samples* game;
    size_t leaf;
  };

  static size_t BytesOf(const Samples& game);

  std::deque<Samples> games_;
  std::deque<Entry> positions_;
  size_t bytes_ = 0;
};

}  // namespace alea
