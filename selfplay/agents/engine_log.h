#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace alea {

// How a `uci` agent came by a move. From `kMated` on, its fallback made it.
enum class EngineEvent : uint8_t {
  kMoved,
  kKingAttack,
  kMated,
  kUnfit,
  kIllegal,
  kCrash,
  kHang,
  kSatOut
};
inline constexpr std::array<std::string_view, 8> kEngineEventNames = {
    "engine_moves",  "king_attacks", "mated", "unfit_positions",
    "illegal_moves", "crashes",      "hangs", "sat_out"};

// What happened to all the agents of one `uci` spec.
struct EngineLog {
  // The spec of the agent that moves when the engine cannot.
  std::string fallback;
  // By `EngineEvent`.
  std::array<std::atomic<int64_t>, kEngineEventNames.size()> counts{};

  int64_t Count(EngineEvent event) const { return counts[static_cast<size_t>(event)]; }
};

}  // namespace alea
