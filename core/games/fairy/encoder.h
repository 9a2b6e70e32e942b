#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "alea/core/games/fairy/action.h"
#include "alea/core/games/fairy/indices.h"

namespace alea::fairy {

// For each piece its place, its colour, four inputs of damage and danger, and two for each type
// that threatens it; and the rest.
inline constexpr int kMaxFairyFeatures = kMaxSquares * (6 + 2 * kMaxTypes) + 16 * kMaxTypes;

// A game as a net sees it, from the mover's side. Each call must get the rules that it was built
// from.
class Encoder {
 public:
  // The features come in two parts, for incremental updates; see `Incremental`.
  struct Placement {
    std::array<Man, kMaxSquares> squares = State().squares;
  };
  using Features = FixedList<uint16_t, kMaxFairyFeatures>;

  explicit Encoder(const Rules& rules);

  const Indices& indices() const { return at_; }
  const Encoding& encoding() const { return at_.encoding; }

  int Encode(const Rules& rules, const State& state, uint16_t* features) const;
  void UpdatePlacement(const State& state, Placement& seen, Features& added,
                       Features& removed) const;
  int EncodeOthers(const Rules& rules, const State& state, uint16_t* features) const;
  // No two legal actions of a state get the same pair of slots.
  void Keys(const Rules& rules, const State& state, std::span<const Action> actions,
            PolicyKey* keys) const;

 private:
  uint16_t Placed(Player mover, Man man, Square square) const {
    return static_cast<uint16_t>(at_.placed + at_.ManOf(mover, man) * at_.cells +
                                 at_.cell_of[Index(mover)][square]);
  }

  Indices at_;
  // The rules do not treat the colours alike, so a net must see which it has.
  bool colours_differ_;
};

}  // namespace alea::fairy
