#pragma once

// The colours of drawings, as numbers in a terminal's 256-colour palette.

#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "alea/core/games/dungeon/rules.h"

namespace alea::dungeon {

enum class Ink : uint8_t {
  // HP and damage.
  kRed = 196,
  // MP.
  kBlue = 33,
  // Range.
  kGreen = 40,
  // Gold and items.
  kOrange = 208,
  kWhiteTeam = 231,
  kBlackTeam = 219,
  kGrey = 245,
};

// Writes text with escape codes, or as it is.
class Palette {
 public:
  explicit Palette(bool colour) : colour_(colour) {}

  bool colour() const { return colour_; }

  // Leaves the ground's colour as it is.
  std::string In(Ink ink, std::string_view text) const {
    if (!colour_) return std::string(text);
    return fmt::format("\x1b[38;5;{}m{}\x1b[39m", static_cast<int>(ink), text);
  }

  std::string OnGround(RoomType room, std::string_view text) const {
    constexpr std::array<int, kRoomNames.size()> kGrounds = {236, 52, 239, 94, 54, 58, 23};
    if (!colour_) return std::string(text);
    return fmt::format("\x1b[48;5;{}m{}\x1b[0m", kGrounds[static_cast<int>(room)], text);
  }

 private:
  bool colour_;
};

}  // namespace alea::dungeon
