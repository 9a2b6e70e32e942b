#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <numeric>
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
  double FallbackShare() const {
    const int64_t own = Count(EngineEvent::kMoved) + Count(EngineEvent::kKingAttack);
    const int64_t all = std::accumulate(counts.begin(), counts.end(), int64_t{0});
    return all == own ? 0 : static_cast<double>(all - own) / static_cast<double>(all);
  }
};

}  // namespace alea
