#pragma once

#include <array>
#include <string_view>

namespace alea {

inline constexpr int kNeverCritical = 21;

// A weapon of the `wounds` rule. Reach, riposte, reload and shooting act in the dungeon only.
struct Weapon {
  std::string_view name;
  // The lowest d20 roll that is critical.
  int critical_from = kNeverCritical;
  bool two_handed = false;
  bool reach = false;
  bool riposte = false;
  bool reload = false;
  bool shoots = false;
};

inline constexpr std::array<Weapon, 16> kWeapons = {{
    {.name = "dagger", .riposte = true},
    {.name = "club"},
    {.name = "staff", .two_handed = true},
    {.name = "sling", .shoots = true},
    {.name = "rapier", .critical_from = 20, .riposte = true},
    {.name = "spear", .critical_from = 20, .reach = true},
    {.name = "axe", .critical_from = 20},
    {.name = "mace", .critical_from = 20},
    {.name = "shortsword", .critical_from = 20},
    {.name = "shortbow", .critical_from = 20, .shoots = true},
    {.name = "sword", .critical_from = 19},
    {.name = "polearm", .critical_from = 19, .two_handed = true, .reach = true},
    {.name = "longbow", .critical_from = 19, .shoots = true},
    {.name = "greatsword", .critical_from = 18, .two_handed = true},
    {.name = "greataxe", .critical_from = 18, .two_handed = true},
    {.name = "crossbow", .critical_from = 18, .reload = true, .shoots = true},
}};

inline constexpr auto kWeaponNames = [] {
  std::array<std::string_view, kWeapons.size()> names;
  for (size_t i = 0; i < names.size(); ++i) names[i] = kWeapons[i].name;
  return names;
}();

// Null for an unknown name.
constexpr const Weapon* FindWeapon(std::string_view name) {
  for (const Weapon& weapon : kWeapons) {
    if (weapon.name == name) return &weapon;
  }
  return nullptr;
}

}  // namespace alea
