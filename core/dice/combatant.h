#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "alea/core/dice/weapons.h"

namespace alea {

enum class Class : uint8_t { kOther, kFighter, kThief };
inline constexpr std::array<std::string_view, 3> kClassNames = {"other", "fighter", "thief"};

enum class Folk : uint8_t { kHuman, kElf, kDwarf, kHobbit };
inline constexpr std::array<std::string_view, 4> kFolkNames = {"human", "elf", "dwarf", "hobbit"};

// The figures of either side of an attack with a d20.
struct Combatant {
  int ac = 10;
  int attack = 0;
  const Weapon* weapon = FindWeapon("club");
  Class character_class = Class::kOther;
  Folk folk = Folk::kHuman;
  bool keen = false;
  bool shield = false;
  bool advantage = false;

  int ArmourClass() const { return ac + (shield ? 1 : 0); }
  // The lowest critical roll, with keenness counted.
  int CriticalFrom() const;
  // Then it cannot hold a shield.
  bool NeedsTwoHands() const;
};

}  // namespace alea
