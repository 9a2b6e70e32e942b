#pragma once

// Evaluators that need no training.

#include <array>
#include <string_view>
#include <vector>

#include "alea/core/games/fairy/fairy_game.h"

namespace alea::fairy {

// tanh(lead / 10), where the lead is in pawns and each piece counts for the share of its health
// that is left. Where the aim is to lose one's pieces, less is more.
class Material {
 public:
  static constexpr std::string_view kName = "material";

  explicit Material(const FairyGame& game) : rules_(game.rules()) {}
  float WhiteValue(const State& state) const;

 private:
  const Rules& rules_;
};

// Material, and what follows from the rules for each piece on each square: how far it reaches from
// there, and how near it is to promotion or to its goal. Checks that are given count too.
class Classic {
 public:
  static constexpr std::string_view kName = "classic";

  explicit Classic(const FairyGame& game) : rules_(game.rules()), squares_(game.square_values()) {}
  float WhiteValue(const State& state) const;

 private:
  const Rules& rules_;
  const SquareValues& squares_;
};

// For dice before the move: material, unless the next roll lets a royal piece be taken.
class Risk {
 public:
  static constexpr std::string_view kName = "risk";

  explicit Risk(const FairyGame& game) : rules_(game.rules()), material_(game), known_(kKnown) {}
  float WhiteValue(const State& state);

 private:
  // A turn's moves reach one state in many orders.
  static constexpr size_t kKnown = 1 << 13;
  struct Known {
    uint64_t hash = 0;
    float risk = 0;
  };

  const Rules& rules_;
  Material material_;
  std::vector<Known> known_;
};

}  // namespace alea::fairy
