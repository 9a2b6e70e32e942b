#pragma once

#include <span>
#include <string_view>

#include "alea/core/games/dungeon/evaluators.h"
#include "alea/core/games/dungeon/scene.h"
#include "alea/core/search/game_variant.h"

namespace alea::dungeon {

inline constexpr std::string_view kRoomGame = "pawngeon-room";
inline constexpr std::string_view kRunGame = "pawngeon";

class RoomVariant : public GameVariant<BattleGame, Pawngeon, Material>,
                    public SceneView,
                    public ActionSpace {
 public:
  using GameVariant::GameVariant;

  std::string_view DefaultAgent(Player player) const override {
    return player == Player::kBlack ? "minimax:depth=2,eval=pawngeon" : "";
  }
  Rolls WidestRoll() const override {
    return game().rules().combat == CombatRule::kCertain ? Rolls::kNone : Rolls::kNarrow;
  }
  // The rest of the content has a thousand keys, each of which is seldom in play.
  bool IsMainKey(std::string_view key) const override {
    const Rules& rules = game().rules();
    return key.starts_with("units." + rules.units[rules.party[0]].name + '.') ||
           key.starts_with("setup.") || key.starts_with("rooms.") || key.starts_with("rules.");
  }

  Scene SceneOf(const Position& position) const override {
    return SceneOfRoom(game().rules(), AsBattle(position).state());
  }
  Gesture GestureOf(const Position& position, size_t action) const override {
    return GestureOfAction(game().rules(), AsBattle(position).actions()[action]);
  }

  Shape ActionShape() const override { return BattleActionShape(game().rules()); }
  void NumberActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                     int* numbers) const override {
    NumberBattleActions(features, keys, numbers);
  }

 private:
  static const GamePosition<BattleGame>& AsBattle(const Position& position) {
    return static_cast<const GamePosition<BattleGame>&>(position);
  }
};

}  // namespace alea::dungeon
