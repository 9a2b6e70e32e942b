#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace alea {

// The values of `combat.name`. Each family says which of them it can play.
enum class CombatRule : uint8_t { kCertain, kRiisfeldt, kTable, kWounds, kXd6h };
inline constexpr std::array<std::string_view, 5> kCombatNames = {"certain", "riisfeldt", "table",
                                                                 "wounds", "xd6h"};

}  // namespace alea
