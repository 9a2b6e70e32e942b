#pragma once

#include <cstdint>
#include <string>

#include "alea/core/dice/fraction.h"
#include "alea/core/dice/rng.h"
#include "alea/core/util/fixed_list.h"

namespace alea {

// What chance decided about an action. Applying an action with its outcome is deterministic.
struct Outcome {
  static constexpr uint8_t kNotAnAttack = 0xFF;
  static constexpr char kDiceMark = '*';

  // The damage dealt or, in a game without attacks, the number rolled.
  uint8_t damage;
  // A lower-case letter that tells apart outcomes of equal damage, or 0.
  char mark;

  // The only outcome of an action that is not an attack.
  static constexpr Outcome None() { return {kNotAnAttack, 0}; }
  static constexpr Outcome Damage(int damage) { return {static_cast<uint8_t>(damage), 0}; }
  // For a game without attacks: a number from 0 to 254 that stands for the roll.
  static constexpr Outcome Rolled(int number) { return Damage(number); }

  // The dice of a turn, by a number that its game gives them and can name.
  static constexpr Outcome Dice(int number) { return {static_cast<uint8_t>(number), kDiceMark}; }

  // The number that records store: 0 for `None`, else 1 + damage + 256 * mark.
  constexpr uint32_t Code() const {
    return static_cast<uint8_t>(damage + 1) | static_cast<uint32_t>(static_cast<uint8_t>(mark))
                                                  << 8;
  }
  constexpr int Roll() const { return damage; }
  // True for a `Rolled` number as well.
  constexpr bool IsAttack() const { return damage != kNotAnAttack && !IsDice(); }
  constexpr bool IsDice() const { return mark == kDiceMark; }

  // What follows an action in a list of played actions: "", ":0", ":3", ":0r".
  std::string Suffix() const {
    if (damage == kNotAnAttack) return "";
    return ':' + std::to_string(damage) + std::string(mark == 0 ? 0 : 1, mark);
  }

  friend constexpr bool operator==(Outcome, Outcome) = default;
};

// One outcome of an action, with its odds.
struct Branch {
  // Out of the list's total.
  uint64_t weight;
  float probability;
  Outcome outcome;
  // Every shared branch of every action of one state leads to the same next state, as the misses
  // do on the board, so search visits it once.
  bool shared;
};

inline constexpr int kMaxOutcomes = 255;
// A roll with more outcomes than this is wide, and search is slow to look through it.
inline constexpr int kNarrowOutcomes = 12;

// The outcomes of one action, by rising damage. The weights are positive and sum to the total.
class OutcomeList : public FixedList<Branch, kMaxOutcomes> {
 public:
  // Empties the list.
  void Reset(uint64_t total) {
    clear();
    total_ = total;
  }

  // A weight of zero adds nothing.
  void Add(Outcome outcome, uint64_t weight, bool shared = false) {
    if (weight == 0) return;
    push_back({weight, static_cast<float>(weight) / static_cast<float>(total_), outcome, shared});
  }

  // Quicker than a copy, which would take the unused room along.
  void Assign(const OutcomeList& other) {
    Reset(other.total_);
    for (const Branch& branch : other) push_back(branch);
  }

  void SetCertain(Outcome outcome) {
    clear();
    total_ = 1;
    push_back({1, 1.0f, outcome, false});
  }

  Fraction Chance(const Branch& branch) const { return Fraction(branch.weight, total_); }

  // Returns an index into the list, by the exact odds. Draws nothing when there is one outcome.
  size_t Roll(Rng& dice) const {
    size_t index = 0;
    if (size() == 1) return index;
    for (uint64_t roll = dice.Below(total_); roll >= (*this)[index].weight; ++index) {
      roll -= (*this)[index].weight;
    }
    return index;
  }

 private:
  uint64_t total_ = 1;
};

}  // namespace alea
