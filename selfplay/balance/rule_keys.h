#pragma once

// The keys of a rule file, as the dimensions of a search.

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/selfplay/balance/lattice.h"

namespace alea {

inline constexpr size_t kMostVariedKeys = 8;
inline constexpr size_t kMostListedValues = 50;
inline constexpr size_t kMostOwnKeys = 40;

struct VariedKey {
  std::string key;
  // By level, as `--set` takes them.
  std::vector<std::string> values;
  // What the rules have now. Empty if they do not say.
  std::string original;
  Dimension dimension;

  std::string Assignment(int level) const { return key + '=' + values[level]; }
};

// Loads the game with some KEY=VALUE more, or throws `InputError`.
using RulesCheck = std::function<void(const std::vector<std::string>& assignments)>;

// `values` is one text, LOW..HIGH, or several values. A range has round steps, of 1 if the rules
// take only whole numbers. Throws `InputError`, also if the rules refuse an end of it or a listed
// value.
VariedKey ReadVariedKey(std::string_view typed, std::span<const std::string_view> values,
                        const Variant& variant, const RulesCheck& check);

// The first `kMostOwnKeys` of the game's numbers, each from about half to twice what it is. With
// `for_white`, a key that can be set for White alone is.
std::vector<VariedKey> OwnKeys(const Variant& variant, bool for_white, const RulesCheck& check);

std::vector<Dimension> DimensionsOf(std::span<const VariedKey> keys);
// Leaves out a key that keeps its value.
std::vector<std::string> AssignmentsOf(std::span<const VariedKey> keys, const Levels& levels);

}  // namespace alea
