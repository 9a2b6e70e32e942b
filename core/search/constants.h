#pragma once

// The numbers of each search that `alea tune` can fit, and that a model can carry.

#include <span>
#include <string_view>

#include "alea/core/search/search_config.h"

namespace alea {

inline constexpr float kMostConstant = 1000;

template <typename Options>
struct Constant {
  // As an agent's spec names it.
  std::string_view key;
  float Options::* value;
  // Where its best value is likely to lie.
  float low;
  float high;
  // The least that it may be.
  float least = 0;
};

std::span<const Constant<MinimaxOptions>> ConstantsOf(const MinimaxOptions& options);
std::span<const Constant<MctsOptions>> ConstantsOf(const MctsOptions& options);

}  // namespace alea
