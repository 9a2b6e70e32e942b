#pragma once

#include <charconv>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace alea {

// ASCII only, like all of our names.
std::string Lower(std::string_view text);
std::string_view Trim(std::string_view text);
std::string_view WithoutByteOrderMark(std::string_view text);

// `text`, with each byte that is not valid UTF-8 read as Windows-1252, which includes Latin-1.
std::string AsUtf8(std::string_view text);

// Keeps empty parts.
std::vector<std::string_view> Split(std::string_view text, char separator);
// Splits at runs of white space.
std::vector<std::string_view> Words(std::string_view text);

// Nothing unless all of `text` is one number that fits `T`.
template <typename T>
std::optional<T> ParseNumber(std::string_view text) {
  T value{};
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

// The name with the fewest edits from `typed`. `names` must not be empty.
std::string_view Nearest(std::string_view typed, std::span<const std::string_view> names);
// The nearest name, if `typed` could be a slip for it. Parts before a dot that agree do not count.
std::optional<std::string_view> Intended(std::string_view typed,
                                         std::span<const std::string_view> names);
// "unknown setup 'shex'; the nearest is 'shecs' (choose from ...)", with only a name that may have
// been intended.
std::string UnknownName(std::string_view what, std::string_view typed,
                        std::span<const std::string_view> names);

// A user's text, in quotes, cut short and with control bytes escaped, for a message.
std::string Quoted(std::string_view text);
// 1234567 as "1,234,567".
std::string WithCommas(long long number);

}  // namespace alea
