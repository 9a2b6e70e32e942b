#include "alea/tools/uci/messages.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "alea/tools/cli/output.h"

namespace alea::uci {
namespace {

// Each as chess spells it, and as Chess960 does.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kCastlings = {
    {{"e1g1", "e1h1"}, {"e1c1", "e1a1"}, {"e8g8", "e8h8"}, {"e8c8", "e8a8"}}};

// The inverse of the curve that `classic` uses in orthodox chess.
int Centipawns(double value) {
  return static_cast<int>(std::lround(600 * value / std::sqrt(std::max(1 - value * value, 1e-3))));
}

std::string FormatScore(const Line& line, Player mover, bool show_wdl) {
  const float value = ValueFor(mover, line.white_value);
  std::string text =
      line.plies_to_end == 0
          ? fmt::format("cp {}", Centipawns(value))
          : fmt::format("mate {}", (line.plies_to_end + 1) / 2 * (value > 0 ? 1 : -1));
  if (show_wdl) {
    // A value is the wins less the losses. This is the split of it with the most draws.
    const int lead = static_cast<int>(std::lround(1000 * std::clamp(value, -1.0f, 1.0f)));
    text +=
        fmt::format(" wdl {} {} {}", std::max(lead, 0), 1000 - std::abs(lead), std::max(-lead, 0));
  }
  return text;
}

}  // namespace

void Send(std::string_view lines) {
  const std::string text = std::string(lines) + '\n';
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void SendNote(std::string_view note) { Send("info string " + cli::Printable(note)); }

void SendError(std::string_view problem) { SendNote(fmt::format("error: {}", problem)); }

void SendLines(const Position& position, const Decision& decision, std::span<const Line> lines,
               double seconds, const Options& options) {
  int rank = 0;
  for (const Line& line : lines) {
    Send(fmt::format("info depth {} multipv {} score {} nodes {} nps {:.0f} time {:.0f} pv {}",
                     std::max(decision.depth, 1), ++rank,
                     FormatScore(line, position.ToAct(), options.show_wdl), decision.nodes,
                     static_cast<double>(decision.nodes) / std::max(seconds, 1e-6), seconds * 1000,
                     fmt::join(Variation(position, line, options.chess960), " ")));
  }
}

void SendVerdict(const Position& position) {
  const float value = ValueFor(position.ToAct(), WhiteValue(position.Judge().result));
  Send(value < 0 ? "info depth 0 score mate 0"
                 : fmt::format("info depth 0 score cp {}", Centipawns(value)));
}

std::string MoveText(const Position& position, size_t action, bool chess960) {
  std::string text = position.ActionText(action);
  for (const auto& [usual, to_rook] : kCastlings) {
    // Only castling answers to both spellings.
    const std::string_view wanted = chess960 ? to_rook : usual;
    if (text == (chess960 ? usual : to_rook) && position.FindAction(wanted) == action)
      text = wanted;
  }
  return text;
}

std::vector<std::string> Variation(const Position& start, const Line& line, bool chess960) {
  std::vector<std::string> moves;
  const std::unique_ptr<Position> position = start.Clone();
  OutcomeList outcomes;
  for (const Step step : line.steps) {
    moves.push_back(MoveText(*position, step.action, chess960));
    position->Outcomes(step.action, outcomes);
    position->Apply(step.action, step.outcome);
    if (outcomes.size() > 1 || position->Actions().empty()) break;
  }
  return moves;
}

}  // namespace alea::uci
