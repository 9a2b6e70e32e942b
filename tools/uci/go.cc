#include "alea/tools/uci/go.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>

#include "alea/core/util/text.h"
#include "alea/tools/uci/clock.h"

namespace alea::uci {
namespace {

constexpr std::array<std::string_view, 9> kLimits = {
    "wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "movetime", "mate"};

using Limits = std::map<std::string_view, double>;

void AddSearchMove(std::string_view word, const Position& position, Go& go) {
  const std::optional<size_t> action = position.FindAction(word);
  // python-chess writes an empty list as the null move.
  if (!action && word != "0000") {
    go.skipped.emplace_back(word);
    return;
  }
  if (!go.actions) go.actions.emplace();
  if (action && std::ranges::count(*go.actions, *action) == 0) go.actions->push_back(*action);
}

Clock ClockOf(Player mover, const Limits& limits) {
  const auto seconds = [&](std::string_view name) {
    return limits.contains(name) ? std::optional(limits.at(name) / 1000) : std::nullopt;
  };
  const bool white = mover == Player::kWhite;
  const double moves = limits.contains("movestogo") ? limits.at("movestogo") : 0;
  return {.left = seconds(white ? "wtime" : "btime"),
          .increment = seconds(white ? "winc" : "binc").value_or(0),
          .moves_to_go = static_cast<int>(std::clamp(moves, 0.0, 1e6)),
          .move_time = seconds("movetime")};
}

}  // namespace

Go ParseGo(std::span<const std::string_view> words, const Position& position, double overhead) {
  Go go;
  Limits limits;
  bool in_moves = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const double number =
        ParseNumber<double>(i + 1 < words.size() ? words[i + 1] : "").value_or(NAN);
    if (word == "infinite") {
      go.infinite = true;
    } else if (word == "ponder") {
      go.ponder = true;
    } else if (word == "searchmoves") {
      in_moves = true;
    } else if (std::ranges::count(kLimits, word) > 0 && std::isfinite(number)) {
      limits[word] = number;
      ++i;
    } else if (in_moves) {
      AddSearchMove(word, position, go);
    } else {
      go.skipped.emplace_back(word);
    }
  }

  Budget budget = {.seconds = SecondsToSearch(ClockOf(position.ToAct(), limits), overhead)};
  if (limits.contains("nodes")) {
    budget.nodes = static_cast<uint64_t>(std::clamp(limits["nodes"], 1.0, 1e18));
  }
  if (limits.contains("depth")) {
    go.depth = static_cast<int>(std::clamp<double>(limits["depth"], 1, kMaxDepth - 1));
  }
  go.mate = static_cast<int>(std::clamp(limits["mate"], 0.0, kMaxDepth / 2.0));
  if (go.infinite || budget.seconds > 0 || budget.nodes > 0 || go.depth < kMaxDepth ||
      go.mate > 0) {
    go.budget = budget;
  }
  return go;
}

}  // namespace alea::uci
