#pragma once

#include <cstdint>
#include <string_view>

namespace alea {

enum class Player : uint8_t { kWhite, kBlack };

constexpr Player Opponent(Player player) {
  return static_cast<Player>(static_cast<uint8_t>(player) ^ 1);
}
constexpr int Index(Player player) { return static_cast<int>(player); }
constexpr std::string_view Name(Player player) {
  return player == Player::kWhite ? "white" : "black";
}

// Values are expected results in [-1, 1]. This turns White's into `player`'s, and back.
constexpr float ValueFor(Player player, float white_value) {
  return player == Player::kWhite ? white_value : -white_value;
}

enum class Result : uint8_t { kUnfinished, kWhiteWins, kBlackWins, kDraw };

constexpr Result WinFor(Player player) {
  return player == Player::kWhite ? Result::kWhiteWins : Result::kBlackWins;
}
constexpr float WhiteValue(Result result) {
  return result == Result::kWhiteWins ? 1.0f : result == Result::kBlackWins ? -1.0f : 0.0f;
}
constexpr std::string_view Name(Result result) {
  constexpr std::string_view kNames[] = {"unfinished", "white", "black", "draw"};
  return kNames[static_cast<int>(result)];
}

// Whether a game is over, how, and why.
struct Verdict {
  Result result = Result::kUnfinished;
  // A string literal that records and reports keep, such as "checkmate".
  const char* reason = "";

  constexpr bool IsOver() const { return result != Result::kUnfinished; }
};

inline constexpr Verdict kDrawByRepetition = {Result::kDraw, "repetition"};
inline constexpr Verdict kDrawByLength = {Result::kDraw, "max-plies"};

}  // namespace alea
