#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace alea::fairy {

// One direction in which a piece goes, as White sees it.
struct Leg {
  enum class Way : uint8_t {
    // It steps again and again, until it meets a piece. A leaper is a rider of range 1.
    kRide,
    // A leap that a piece on the way blocks. That way runs straight, and then diagonally.
    kLame,
    // It must pass over exactly one piece, and its range counts from there.
    kHop,
  };
  static constexpr int kNoLimit = 11;

  int dx = 0;
  int dy = 0;
  Way way = Way::kRide;
  int range = 1;
  bool moves = true;
  bool captures = true;
  // Only from where pawns may step twice.
  bool is_initial = false;

  friend auto operator<=>(const Leg&, const Leg&) = default;
};

inline constexpr size_t kMaxBetzaLength = 100;

// Reads Ralph Betza's notation, as docs/variants.md gives it. The legs come sorted, each once.
// Throws `InputError`.
std::vector<Leg> ParseBetza(std::string_view text);

// About how many pawns a piece with these legs is worth, to a tenth.
double EstimateWorth(const std::vector<Leg>& legs);

}  // namespace alea::fairy
