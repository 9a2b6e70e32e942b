#pragma once

#include <cmath>
#include <string_view>

#include "alea/core/games/dungeon/battle_game.h"

namespace alea::dungeon {

// Brings a lead inside (-1, 1). Unlike tanh it never flattens in floats, so one point more is
// better however large the lead is.
inline float Squash(float lead, float half) { return lead / (std::abs(lead) + half); }

// The evaluation of the bot in Adrien Pavao's game: White's points less Black's, and 25 for each
// HP of a hero.
class Pawngeon {
 public:
  static constexpr std::string_view kName = "pawngeon";

  explicit Pawngeon(const BattleGame& game) : content_(game.rules()) {}

  int Score(const State& state) const {
    int score = 0;
    for (const Tile tile : Tiles(state.Team(Player::kWhite))) {
      const Unit& unit = state.UnitAt(tile);
      score += content_.units[unit.kind].points + (IsHero(content_, unit) ? 25 * unit.hp : 0);
    }
    for (const Tile tile : Tiles(state.Team(Player::kBlack))) {
      score -= content_.units[state.UnitAt(tile).kind].points;
    }
    return score;
  }

  float WhiteValue(const State& state) const {
    return Squash(static_cast<float>(Score(state)), 100);
  }

 private:
  const Content& content_;
};

// The lead in points, where each unit counts for the share of its HP that is left.
class Material {
 public:
  static constexpr std::string_view kName = "material";

  explicit Material(const BattleGame& game) : content_(game.rules()) {}

  float WhiteValue(const State& state) const {
    return Squash(PointsOf(state, Player::kWhite) - PointsOf(state, Player::kBlack), 20);
  }

 private:
  float PointsOf(const State& state, Player team) const {
    float points = 0;
    for (const Tile tile : Tiles(state.Team(team))) {
      const Unit& unit = state.UnitAt(tile);
      points += static_cast<float>(content_.units[unit.kind].points * unit.hp) /
                static_cast<float>(unit.max_hp);
    }
    return points;
  }

  const Content& content_;
};

}  // namespace alea::dungeon
