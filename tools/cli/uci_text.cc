#include "alea/tools/cli/uci_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::cli {
namespace {

constexpr std::array<std::string_view, 9> kLimits = {
    "wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "movetime", "mate"};
// How many more moves a clock is shared among, if nobody says.
constexpr double kMovesAhead = 24;
constexpr double kLeastSeconds = 0.001;

// The inverse of the curve that `classic` uses in orthodox chess.
int Centipawns(double value) {
  return static_cast<int>(std::lround(600 * value / std::sqrt(std::max(1 - value * value, 1e-3))));
}

std::string FormatScore(const Line& line, Player mover) {
  const float value = ValueFor(mover, line.white_value);
  if (line.plies_to_end == 0) return fmt::format("cp {}", Centipawns(value));
  return fmt::format("mate {}", (line.plies_to_end + 1) / 2 * (value > 0 ? 1 : -1));
}

// UCI cannot say how a roll fell, so a variation ends with its first.
std::string FormatVariation(const Position& start, const Line& line) {
  std::string text;
  const std::unique_ptr<Position> position = start.Clone();
  OutcomeList outcomes;
  for (const Step step : line.steps) {
    text += ' ' + position->ActionText(step.action);
    position->Outcomes(step.action, outcomes);
    position->Apply(step.action, step.outcome);
    if (outcomes.size() > 1 || position->Actions().empty()) break;
  }
  return text;
}

}  // namespace

Go ParseGo(std::span<const std::string_view> words, Player mover, double overhead) {
  Go go;
  std::map<std::string_view, double> given;
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "infinite") {
      go.infinite = true;
      continue;
    }
    if (std::ranges::count(kLimits, words[i]) == 0) {
      throw InputError("go: {}", UnknownName("limit", words[i], kLimits));
    }
    const auto number = i + 1 < words.size() ? ParseNumber<int64_t>(words[i + 1]) : std::nullopt;
    if (!number) throw InputError("go: {} needs a whole number", words[i]);
    given[words[i++]] = static_cast<double>(*number);
  }
  if (given.empty() && !go.infinite) return go;

  const auto limit = [&](std::string_view name, double otherwise) {
    return given.contains(name) ? given.at(name) : otherwise;
  };
  double seconds = limit("movetime", INFINITY) / 1000;
  const bool white = mover == Player::kWhite;
  if (const double left = limit(white ? "wtime" : "btime", INFINITY) / 1000; std::isfinite(left)) {
    const double moves = std::clamp(limit("movestogo", kMovesAhead), 1.0, kMovesAhead);
    const double share = left / moves + 0.75 * limit(white ? "winc" : "binc", 0) / 1000;
    seconds = std::min({seconds, share - overhead, 0.8 * left - overhead});
  }
  Budget& budget = go.budget.emplace();
  if (std::isfinite(seconds)) budget.seconds = std::max(seconds, kLeastSeconds);
  if (given.contains("nodes")) budget.nodes = static_cast<uint64_t>(std::max(given["nodes"], 1.0));
  if (given.contains("depth") || given.contains("mate")) {
    // Reductions make a mate show later than its length says.
    const double depth = limit("depth", 2 * limit("mate", 0) + 6);
    go.depth = static_cast<int>(std::clamp<double>(depth, 1, kMaxDepth - 1));
  }
  // The other player's clock alone is no limit.
  if (!go.infinite && budget.seconds == 0 && budget.nodes == 0 && go.depth == kMaxDepth) {
    go.budget.reset();
  }
  return go;
}

std::string FormatInfo(const Position& position, const Decision& decision,
                       std::span<const Line> lines, double seconds) {
  std::string text;
  int rank = 0;
  for (const Line& line : lines) {
    text += fmt::format("info depth {} multipv {} score {} nodes {} nps {:.0f} time {:.0f} pv{}\n",
                        std::max(decision.depth, 1), ++rank, FormatScore(line, position.ToAct()),
                        decision.nodes, decision.nodes / std::max(seconds, 1e-6), seconds * 1000,
                        FormatVariation(position, line));
  }
  return text;
}

}  // namespace alea::cli
