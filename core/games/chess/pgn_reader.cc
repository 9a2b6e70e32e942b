#include "alea/core/games/chess/pgn_reader.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "alea/core/util/text.h"

namespace alea::chess {
namespace {

constexpr size_t kMaxMoves = 100'000;
// Far more than any move takes. The rest of a longer word is dropped.
constexpr size_t kMaxMoveBytes = 64;
constexpr size_t kMaxTags = 200;
constexpr size_t kMaxTagNameBytes = 255;
// Of all of a game's tags together.
constexpr size_t kMaxTagBytes = size_t{1} << 20;
constexpr size_t kMaxVariationDepth = 1000;
constexpr std::string_view kStepCommand = "[%step ";

void Fail(PgnGame& game, std::string problem) {
  if (game.problem.empty()) game.problem = std::move(problem);
}

std::optional<std::string_view> AsResult(std::string_view word) {
  if (word == "1-0" || word == "0-1" || word == "*") return word;
  if (word == "1–0" || word == "0–1") return word[0] == '1' ? "1-0" : "0-1";
  if (word == "1/2-1/2" || word == "1/2–1/2" || word == "½–½" || word == "1/2" || word == "½-½")
    return "1/2-1/2";
  return std::nullopt;
}

// "12.e4" and "12...e5" have their numbers attached; "0-0" has none.
std::string_view WithoutMoveNumber(std::string_view word) {
  const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  if (digits < word.size() && word[digits] == '-') return word;
  word.remove_prefix(digits);
  if (word.starts_with("…")) word.remove_prefix(std::string_view("…").size());
  return word.substr(std::min(word.find_first_not_of('.'), word.size()));
}

// A line that is one whole tag, as no comment's text is.
bool IsTagLine(std::string_view line) {
  return line.starts_with('[') && !line.starts_with("[%") && line.ends_with("\"]");
}

bool IsAnnotation(std::string_view word) {
  if (word == "--") return false;
  constexpr std::array<std::string_view, 8> kSigns = {"e.p.", "ep", "±", "∓", "⩲", "⩱", "∞", "N"};
  return word.starts_with('$') || std::ranges::count(kSigns, word) > 0 ||
         word.find_first_not_of("!?+-=/#\x1A") == word.npos;
}

}  // namespace

std::string_view PgnGame::Tag(std::string_view name) const {
  const auto found =
      std::ranges::find(tags, Lower(name), [](const PgnTag& tag) { return Lower(tag.name); });
  return found == tags.end() ? std::string_view() : found->value;
}

bool PgnReader::NextLine() {
  const std::optional<std::string_view> line = lines_.Next();
  line_ = line && !line->starts_with('%') ? AsUtf8(*line) : "";
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (size_t at = 0; (at = line_.find(kNoBreakSpace, at)) != std::string::npos;) {
    line_.replace(at, kNoBreakSpace.size(), "  ");
  }
  rest_ = line_;
  return line.has_value();
}

std::optional<PgnGame> PgnReader::Next() {
  PgnGame game;
  variation_depth_ = 0;
  tag_bytes_ = 0;
  const auto has_begun = [&] {
    return !game.tags.empty() || !game.moves.empty() || !game.problem.empty();
  };
  for (bool more = true; more;) {
    rest_ = Trim(rest_);
    // A result that stands between games belongs to neither.
    if (!has_begun()) game = {.line = lines_.number()};
    more = rest_.empty() ? NextLine() : ReadToken(game) || !has_begun();
  }
  if (!has_begun()) return std::nullopt;
  if (variation_depth_ > 0) Fail(game, "a variation is never closed");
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
  if (rest_.starts_with("[%")) {
    Fail(game, "a [%...] command stands outside a comment");
    rest_.remove_prefix(std::min(rest_.find(']'), rest_.size() - 1) + 1);
    return true;
  }
  if (!game.moves.empty()) return false;
  // A bracket that was opened between games belongs to neither.
  if (game.tags.empty()) variation_depth_ = 0;
  const size_t quote = rest_.find('"');
  PgnTag tag{.name = std::string(Trim(rest_.substr(1, quote - 1)))};
  constexpr std::array<std::string_view, 4> kOncePerGame = {"event", "white", "black", "result"};
  if (std::ranges::count(kOncePerGame, Lower(tag.name)) > 0 && !game.Tag(tag.name).empty())
    return false;
  // People leave quotes inside a value unescaped, so it ends at one that a bracket follows.
  size_t at = std::min(quote, rest_.size()) + 1;
  for (; at < rest_.size(); ++at) {
    if (rest_[at] == '"' && Trim(rest_.substr(at + 1)).starts_with(']')) break;
    if (rest_.substr(at, 2) == "\\\"" || rest_.substr(at, 2) == "\\\\") ++at;
    tag.value += rest_[at];
  }
  if (at >= rest_.size() || tag.name.size() > kMaxTagNameBytes || Words(tag.name).size() != 1) {
    Fail(game, fmt::format("{} is not a tag such as [White \"Name\"]", Quoted(rest_)));
    rest_ = {};
    return true;
  }
  rest_ = rest_.substr(rest_.find(']', at) + 1);
  AddTag(std::move(tag), game);
  return true;
}

void PgnReader::AddTag(PgnTag tag, PgnGame& game) {
  tag_bytes_ += tag.name.size() + tag.value.size();
  if (game.tags.size() == kMaxTags || tag_bytes_ > kMaxTagBytes) {
    return Fail(game, fmt::format("it has more than {} tags, or {} MiB of them", kMaxTags,
                                  kMaxTagBytes >> 20));
  }
  if (const auto result = AsResult(Trim(tag.value)); result && Lower(tag.name) == "result") {
    tag.value = std::string(*result);
  }
  game.tags.push_back(std::move(tag));
}

bool PgnReader::ReadComment(PgnGame& game) {
  while (true) {
    const size_t end = rest_.find('}');
    const std::string_view comment = rest_.substr(0, end);
    if (const size_t command = comment.find(kStepCommand);
        command != comment.npos && variation_depth_ == 0 && !game.moves.empty()) {
      const std::string_view step = comment.substr(command + kStepCommand.size());
      game.moves.back().text = Trim(step.substr(0, step.find(']'))).substr(0, kMaxMoveBytes);
    }
    if (end != std::string_view::npos) {
      rest_.remove_prefix(end + 1);
      return true;
    }
    if (!NextLine() || IsTagLine(rest_)) {
      Fail(game, "a comment is never closed");
      return false;
    }
  }
}

bool PgnReader::ReadWord(PgnGame& game) {
  const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t{();$[", 1));
  // Games without tags or results are told apart by their move numbers. D-chess numbers two steps
  // before its first move.
  if (variation_depth_ == 0 && word.starts_with("1.") && game.moves.size() > 1 &&
      game.Tag(kStateTag).empty()) {
    return false;
  }
  rest_.remove_prefix(word.size());
  if (variation_depth_ > 0) return true;
  // A double forfeit, not castling.
  if (word == "0-0" && game.Tag("Result") == word && Trim(rest_).empty()) return false;
  if (const std::optional<std::string_view> result = AsResult(word)) {
    game.result = *result;
    return false;
  }
  const std::string_view move = WithoutMoveNumber(word);
  if (IsAnnotation(move)) return true;
  if (game.moves.size() == kMaxMoves)
    Fail(game, fmt::format("it has more than {} plies", kMaxMoves));
  if (game.moves.size() < kMaxMoves)
    game.moves.push_back({std::string(move.substr(0, kMaxMoveBytes)), lines_.number()});
  return true;
}

}  // namespace alea::chess
