#include "alea/core/games/chess/pgn_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "alea/core/games/chess/pgn_words.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::chess {
namespace {

constexpr size_t kMaxMoves = 100'000;
// Far more than any move takes. The rest of a longer word is dropped.
constexpr size_t kMaxMoveBytes = 64;
constexpr size_t kMaxTags = 200;
// Of all of a game's tags together.
constexpr size_t kMaxTagBytes = size_t{1} << 20;
constexpr size_t kMaxVariationDepth = 1000;
// How far the end of a comment is sought, past a line that looks like a tag.
constexpr size_t kMaxLookaheadBytes = size_t{1} << 20;
constexpr std::string_view kStepCommand = "[%step ";

void Fail(PgnGame& game, std::string problem) {
  if (game.problem.empty()) game.problem = std::move(problem);
}

bool IsTagLine(std::string_view line) {
  return line.starts_with('[') && !line.starts_with("[%") && line.ends_with("\"]");
}

// `comment` follows the game's latest move.
void TakeStep(std::string_view comment, PgnGame& game) {
  const size_t command = comment.find(kStepCommand);
  if (command == std::string_view::npos || game.moves.empty()) return;
  const std::string_view step = comment.substr(command + kStepCommand.size());
  game.moves.back().text = Prefix(Trim(step.substr(0, step.find(']'))), kMaxMoveBytes);
}

}  // namespace

std::string_view PgnGame::Tag(std::string_view name) const {
  const auto found = std::ranges::find_if(tags, [&](const PgnTag& tag) {
    return tag.name.size() == name.size() && Lower(tag.name) == Lower(name);
  });
  return found == tags.end() ? std::string_view() : found->value;
}

bool PgnReader::NextLine() {
  rest_ = {};
  if (!ahead_.empty()) {
    line_ = std::move(ahead_.front());
    ahead_.pop_front();
  } else if (const std::optional<std::string_view> line = lines_.Next()) {
    line_ = *line;
  } else {
    return false;
  }
  if (lines_.bytes() - first_byte_ > LineReader::kMaxIdleBytes) {
    throw InputError("{}:{}: over the limit of {} MiB of text for one game", path().string(),
                     LineNumber(), LineReader::kMaxIdleBytes >> 20);
  }
  rest_ = line_;
  return true;
}

std::optional<PgnGame> PgnReader::Next() {
  first_byte_ = lines_.bytes();
  std::optional<PgnGame> game;
  while (!(game = NextInFile()) && lines_.NextFile()) games_ = 0;
  return game;
}

std::optional<PgnGame> PgnReader::NextInFile() {
  PgnGame game;
  variation_depth_ = 0;
  tag_bytes_ = 0;
  const auto has_begun = [&] {
    return !game.tags.empty() || !game.moves.empty() || !game.problem.empty();
  };
  for (bool more = true; more;) {
    rest_ = SkipSeparators(rest_);
    // A result that stands between games belongs to neither.
    if (!has_begun()) game = {.line = LineNumber()};
    if (!rest_.empty()) {
      more = ReadToken(game) || !has_begun();
    } else {
      more = NextLine();
      if (rest_.starts_with('%') || (!has_begun() && IsProse(rest_))) rest_ = {};
    }
  }
  if (!has_begun()) return std::nullopt;
  if (variation_depth_ > 0) Fail(game, "a variation is never closed");
  // Annotators end a game with a null move to hang a last comment on.
  while (!game.moves.empty() && game.moves.back().text == kNullMove) game.moves.pop_back();
  game.number = ++games_;
  return game;
}

bool PgnReader::ReadToken(PgnGame& game) {
  switch (rest_.front()) {
    case '[':
      return ReadTag(game);
    case '{':
      return ReadComment(game);
    case ';':
      rest_ = {};
      return true;
    case '(':
      if (++variation_depth_ == kMaxVariationDepth + 1) {
        Fail(game, fmt::format("its variations are nested more than {} deep", kMaxVariationDepth));
      }
      break;
    case ')':
      if (variation_depth_ == 0) {
        Fail(game, "a ')' closes no variation");
      } else {
        --variation_depth_;
      }
      break;
    default:
      return ReadWord(game);
  }
  rest_.remove_prefix(1);
  return true;
}

bool PgnReader::ReadTag(PgnGame& game) {
  const std::string_view bracket = rest_.substr(0, 3);
  // The mark for a diagram.
  if (bracket == "[#]" || bracket == "[D]") {
    rest_.remove_prefix(bracket.size());
    return true;
  }
  if (rest_.starts_with("[%")) {
    Fail(game, "a [%...] command stands outside a comment");
    rest_.remove_prefix(std::min(rest_.find(']'), rest_.size() - 1) + 1);
    return true;
  }
  std::string_view after = rest_;
  std::optional<PgnTag> tag = TakeTag(after);
  if (!game.moves.empty()) {
    // A tag starts the next game, as does a line that was meant as one. A remark in brackets must
    // not, or it would cut this game short.
    const bool starts_line = rest_.size() == line_.size();
    const std::string_view taken = rest_.substr(0, rest_.size() - after.size());
    if (tag ? starts_line || taken.find('"') != taken.npos
            : starts_line && rest_.find('"') != rest_.npos) {
      return false;
    }
    tag.reset();
  } else if (game.tags.empty()) {
    // A bracket that was opened between games belongs to neither.
    variation_depth_ = 0;
  }
  if (!tag) {
    Fail(game, fmt::format("{} is not a tag such as [White \"Name\"]", Quoted(rest_)));
    rest_ = {};
    return true;
  }
  constexpr std::array<std::string_view, 4> kOncePerGame = {"event", "white", "black", "result"};
  if (std::ranges::count(kOncePerGame, Lower(tag->name)) > 0 && !game.Tag(tag->name).empty()) {
    return false;
  }
  rest_ = after;
  AddTag(*std::move(tag), game);
  return true;
}

void PgnReader::AddTag(PgnTag tag, PgnGame& game) {
  tag_bytes_ += tag.name.size() + tag.value.size();
  const auto continued = std::ranges::find(game.tags, ContinuedTag(tag.name), &PgnTag::name);
  if (continued != game.tags.end() && tag_bytes_ <= kMaxTagBytes) {
    continued->value += tag.value;
    return;
  }
  if (game.tags.size() == kMaxTags || tag_bytes_ > kMaxTagBytes) {
    return Fail(game, fmt::format("it has more than {} tags, or {} MiB of them", kMaxTags,
                                  kMaxTagBytes >> 20));
  }
  if (const auto result = AsResult(Trim(tag.value)); result && Lower(tag.name) == "result") {
    tag.value = std::string(*result);
  }
  game.tags.push_back(std::move(tag));
}

// For a comment that has reached a line like a tag, which may be its text or the next game's start.
// Comments do not nest, so it is the text if the next brace is a closing one.
bool PgnReader::IsCommentClosed() {
  const size_t start = lines_.bytes();
  std::string_view line = rest_;
  for (size_t next = 0; line.find_first_of("{}") == line.npos; line = ahead_[next++]) {
    if (next < ahead_.size()) continue;
    const std::optional<std::string_view> read =
        lines_.bytes() - start < kMaxLookaheadBytes ? lines_.Next() : std::nullopt;
    if (!read) return false;
    ahead_.emplace_back(*read);
  }
  return line[line.find_first_of("{}")] == '}';
}

bool PgnReader::ReadComment(PgnGame& game) {
  // Other programs break a comment's lines anywhere, also inside a command.
  std::string comment;
  bool is_closed = false;
  size_t end = 0;
  while ((end = rest_.find('}')) == std::string_view::npos) {
    if (comment.size() < kMaxLookaheadBytes) comment.append(rest_).append(" ");
    const bool has_line = NextLine();
    const bool in_doubt = has_line && !is_closed && IsTagLine(rest_);
    if (in_doubt) is_closed = IsCommentClosed();
    if (!has_line || (in_doubt && !is_closed)) {
      Fail(game, "a comment is never closed");
      return false;
    }
  }
  if (variation_depth_ == 0) TakeStep(comment.append(rest_.substr(0, end)), game);
  rest_.remove_prefix(end + 1);
  return true;
}

bool PgnReader::ReadWord(PgnGame& game) {
  const std::string_view word = FirstWord(rest_);
  // Games without tags or results are told apart by their move numbers. In Alea's own, many steps
  // may have the number 1.
  const auto is_ours = [](const PgnTag& tag) { return tag.name.starts_with("Alea"); };
  if (variation_depth_ == 0 && word.starts_with("1.") && game.moves.size() > 1 &&
      std::ranges::none_of(game.tags, is_ours)) {
    return false;
  }
  rest_.remove_prefix(word.size());
  if (variation_depth_ > 0) return true;
  // Some people number moves as "12)".
  if (rest_.starts_with(')') && ParseNumber<int>(word)) rest_.remove_prefix(1);
  // A double forfeit, not castling.
  if (word == "0-0" && game.Tag("Result") == word && Trim(rest_).empty()) return false;
  if (const std::optional<std::string_view> result = AsResult(word)) {
    game.result = *result;
    return false;
  }
  const std::string_view move = AsMove(word);
  if (move.empty()) return true;
  if (game.moves.size() == kMaxMoves)
    Fail(game, fmt::format("it has more than {} plies", kMaxMoves));
  if (game.moves.size() < kMaxMoves)
    game.moves.push_back({std::string(Prefix(move, kMaxMoveBytes)), LineNumber()});
  return true;
}

}  // namespace alea::chess
