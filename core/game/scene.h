#pragma once

// A position as a picture, for a client that knows no rules.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"

namespace alea {

// Cells are numbered row by row, from a1.
struct Scene {
  struct Thing {
    enum class Kind : uint8_t { kWhite, kBlack, kItem, kWall };

    int cell = 0;
    Kind kind = Kind::kWall;
    // One character to draw.
    std::string symbol;
    std::string name;
    // Both are 0 where one hit always slays.
    int health = 0;
    int max_health = 0;
    // What else a player should know of it, such as what it carries.
    std::string detail;
  };

  int columns = 0;
  int rows = 0;
  std::vector<Thing> things;
  // What the cells do not show, such as the dice in hand. A note may have several lines.
  std::vector<std::string> notes;
};

inline Scene::Thing::Kind PieceOf(Player owner) {
  return owner == Player::kWhite ? Scene::Thing::Kind::kWhite : Scene::Thing::Kind::kBlack;
}

// How a person points at an action.
struct Gesture {
  // Both or neither.
  std::optional<int> from;
  std::optional<int> to;
  // Empty for a plain move or attack, and otherwise such as "promote to queen".
  std::string label;
};

// The capability of a game that can be drawn on a grid. `position` must be of this game.
class SceneView {
 public:
  virtual Scene SceneOf(const Position& position) const = 0;
  virtual Gesture GestureOf(const Position& position, size_t action) const = 0;

 protected:
  ~SceneView() = default;
};

}  // namespace alea
