#include "alea/core/games/chess/pgn_tag.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea::chess {
namespace {

constexpr size_t kMaxTagNameBytes = 255;
// With the line break.
constexpr size_t kMaxTagLineBytes = 255;
constexpr size_t kMaxWrittenNameBytes = 100;
// The number has leading zeros, so that a program that sorts tags keeps their order.
constexpr std::string_view kContinued = "_Continued";
constexpr size_t kContinuedDigits = 5;

bool IsEscape(std::string_view text) {
  return text.starts_with("\\\"") || text.starts_with("\\\\");
}

bool EndsValue(std::string_view text) {
  return text.starts_with('"') && Trim(text.substr(1)).starts_with(']');
}

std::string UnescapedValue(std::string_view text) {
  std::string value;
  for (size_t at = 0; at < text.size(); ++at) value += text[IsEscape(text.substr(at)) ? ++at : at];
  return value;
}

std::string EscapedValue(std::string_view value) {
  return Replaced(Replaced(value, "\\", "\\\\"), "\"", "\\\"");
}

// `text` starts after the opening quote, and is left at the closing one.
std::optional<std::string> TakeQuotedValue(std::string_view& text) {
  size_t end = 0;
  while (end < text.size() && text[end] != '"') end += IsEscape(text.substr(end)) ? 2 : 1;
  // The writer escaped nothing, so the value ends at the first quote that a bracket follows.
  const bool is_raw = !EndsValue(text.substr(end));
  if (is_raw) end = 0;
  while (end < text.size() && !EndsValue(text.substr(end))) ++end;
  if (end == text.size()) return std::nullopt;
  const std::string_view value = text.substr(0, end);
  text.remove_prefix(end);
  return is_raw && value.ends_with('\\') ? std::string(value) : UnescapedValue(value);
}

}  // namespace

std::optional<PgnTag> TakeTag(std::string_view& text) {
  static const CharacterSet name_ends(R"([[:White_Space:][:Quotation_Mark:]\[\]\\])");
  static const CharacterSet spaces("[:White_Space:]");
  static const CharacterSet quotes("[:Quotation_Mark:]");
  std::string_view rest = spaces.TrimStart(text.substr(1));
  const std::string_view name = rest.substr(0, name_ends.Find(rest));
  if (name.empty() || name.size() > kMaxTagNameBytes) return std::nullopt;
  rest = spaces.TrimStart(rest.substr(name.size()));
  std::optional<std::string> value;
  if (rest.starts_with('"')) {
    rest.remove_prefix(1);
    value = TakeQuotedValue(rest);
  } else if (const size_t end = rest.find_first_of("\"[]"); end != std::string_view::npos &&
                                                            end > 0 && rest[end] == ']' &&
                                                            name[0] >= 'A' && name[0] <= 'Z') {
    value = quotes.TrimEnd(quotes.TrimStart(Trim(rest.substr(0, end))));
  }
  if (!value) return std::nullopt;
  text = rest.substr(rest.find(']') + 1);
  return PgnTag{std::string(name), *std::move(value)};
}

std::string FormatTag(const PgnTag& tag) {
  std::string name = tag.name.substr(0, kMaxWrittenNameBytes);
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  if (name.empty() || name[0] == '_') name.insert(0, "X");
  const std::string value = ControlCharacters().Replace(tag.value, " ");
  std::string_view rest = value;
  std::string lines;
  for (int part = 0; part == 0 || !rest.empty(); ++part) {
    const std::string label =
        part == 0 ? name : fmt::format("{}{}{:0{}}", name, kContinued, part, kContinuedDigits);
    const size_t room = kMaxTagLineBytes - label.size() - std::string_view("[ \"\"]\n").size();
    std::string_view piece = Prefix(rest, room);
    while (EscapedValue(piece).size() > room) piece = Prefix(piece, piece.size() - 1);
    lines += fmt::format("[{} \"{}\"]\n", label, EscapedValue(piece));
    rest.remove_prefix(piece.size());
  }
  return lines;
}

std::string_view ContinuedTag(std::string_view name) {
  const size_t at = name.rfind(kContinued);
  const bool continues =
      at != name.npos && at + kContinued.size() + kContinuedDigits == name.size();
  return name.substr(0, continues ? at : 0);
}

}  // namespace alea::chess
