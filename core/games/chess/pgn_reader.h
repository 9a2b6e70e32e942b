#pragma once

// The syntax of PGN. It knows no rules.

#include <cstddef>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "alea/core/games/chess/pgn_tag.h"
#include "alea/core/util/lines.h"

namespace alea::chess {

// What follows the FEN in the first position: damage and phase.
inline constexpr std::string_view kStateTag = "AleaState";

struct PgnMove {
  // SAN, `kNullMove`, or the exact step that a `[%step ...]` in the comment after it gave.
  std::string text;
  size_t line = 0;
};

// One game's tags and main line, in UTF-8.
struct PgnGame {
  // Its place in the file, and its first line, both from 1.
  size_t number = 0;
  size_t line = 0;
  std::vector<PgnTag> tags;
  std::vector<PgnMove> moves;
  // What ended the moves: "1-0", "0-1", "1/2-1/2", "*" or nothing.
  std::string result;
  // Why it cannot be read, if it cannot.
  std::string problem;

  // In any letter case. Empty if there is no such tag.
  std::string_view Tag(std::string_view name) const;
};

// Streams the games of a file, or of an archive's .pgn files. Comments, variations and annotations
// are skipped. A malformed game does not disturb the next.
class PgnReader {
 public:
  explicit PgnReader(const std::filesystem::path& path) : lines_(path, ".pgn") {}

  // Throws `InputError` if the rest of the file cannot be read.
  std::optional<PgnGame> Next();

  // Of the file that the latest game is in.
  const std::filesystem::path& path() const { return lines_.path(); }

 private:
  std::optional<PgnGame> NextInFile();
  bool NextLine();
  bool IsCommentClosed();
  // Each consumes its token from `rest_`. False means that the game is at its end.
  bool ReadToken(PgnGame& game);
  bool ReadTag(PgnGame& game);
  bool ReadComment(PgnGame& game);
  bool ReadWord(PgnGame& game);
  void AddTag(PgnTag tag, PgnGame& game);

  // The lines in `ahead_` have been taken from `lines_`, but follow `line_`.
  size_t LineNumber() const { return lines_.number() - ahead_.size(); }

  LineReader lines_;
  std::deque<std::string> ahead_;
  std::string line_;
  std::string_view rest_;
  size_t games_ = 0;
  // Of the game being read.
  size_t first_byte_ = 0;
  size_t variation_depth_ = 0;
  size_t tag_bytes_ = 0;
};

}  // namespace alea::chess
