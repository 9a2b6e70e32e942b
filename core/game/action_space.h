#pragma once

#include <cstdint>
#include <span>

#include "alea/core/game/encoding.h"

namespace alea {

// The capability of a game whose actions have fixed numbers, for a net with one output for each.
// Most are numbered `origin * targets + target`, where the origins and the first of the targets are
// the cells of the encoding's grid. The others come after those.
class ActionSpace {
 public:
  struct Shape {
    int origins = 0;
    int targets = 0;
    int size = 0;
  };

  virtual Shape ActionShape() const = 0;
  // Writes a number for each key of one leaf. The legal actions of a position all get different
  // ones. A leaf that no position gives may get numbers outside the space.
  virtual void NumberActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                             int* numbers) const = 0;

 protected:
  ~ActionSpace() = default;
};

}  // namespace alea
