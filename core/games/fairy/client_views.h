#pragma once

#include <vector>

#include "alea/core/game/action_space.h"
#include "alea/core/game/scene.h"
#include "alea/core/games/fairy/indices.h"

namespace alea::fairy {

// What a page and a net from outside see of a game on the general board.
class ClientViews : public SceneView, public ActionSpace {
 public:
  Scene SceneOf(const Position& position) const override;
  Gesture GestureOf(const Position& position, size_t action) const override;

  Shape ActionShape() const override;
  void NumberActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                     int* numbers) const override;

 protected:
  // Both must outlive it.
  ClientViews(const Rules& rules, const Indices& indices);
  ~ClientViews() = default;

 private:
  const Indices& at_;
  // The cells, and then each promotion that the rules allow on each cell.
  int targets_;
  // By the slot of a move or a promotion.
  std::vector<int> target_of_;
};

}  // namespace alea::fairy
