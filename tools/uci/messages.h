#pragma once

// What the engine says. Any thread may send: a message is written whole, and at once. None of these
// throws, so `cli::FlushOutput` reports a failed write later.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/search/request.h"
#include "alea/tools/uci/options.h"

namespace alea::uci {

// Adds the last newline.
void Send(std::string_view lines);
// An `info string`, for people.
void SendNote(std::string_view note);
void SendError(std::string_view problem);

// An `info` line for each principal variation.
void SendLines(const Position& position, const Decision& decision, std::span<const Line> lines,
               double seconds, const Options& options);
// The `info` line for a position in which the game is over.
void SendVerdict(const Position& position);

// With castling as the king's two steps or, for `chess960`, as its move to the rook.
std::string MoveText(const Position& position, size_t action, bool chess960);
// UCI cannot say how a roll fell, so a variation ends with its first.
std::vector<std::string> Variation(const Position& start, const Line& line, bool chess960);

}  // namespace alea::uci
