#pragma once

#include "alea/core/game/action_space.h"
#include "alea/core/game/scene.h"

namespace alea::chess {

// What a page and a net from outside see of a game on the 8x8 board.
class ClientViews : public SceneView, public ActionSpace {
 public:
  Scene SceneOf(const Position& position) const override;
  Gesture GestureOf(const Position& position, size_t action) const override;

  Shape ActionShape() const override;
  void NumberActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                     int* numbers) const override;

 protected:
  ~ClientViews() = default;
};

}  // namespace alea::chess
