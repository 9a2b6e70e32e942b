#include "alea/core/util/text.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "alea/core/util/unicode.h"

namespace alea {
namespace {

constexpr std::string_view kSpace = " \t\r\n\v\f";
constexpr size_t kLongestQuote = 200;

// Two neighbours that have changed places count as one edit.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string AsUtf8(std::string_view text) {
  std::string converted;
  TextDecoder().Decode(text, true, converted);
  return converted;
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view Trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = Trim(text); !text.empty(); text = Trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(kSpace)));
  }
  return words;
}

std::string_view Nearest(std::string_view typed, std::span<const std::string_view> names) {
  const std::string lower = Lower(typed.substr(0, kLongestQuote));
  return std::ranges::min(names, {},
                          [&](std::string_view name) { return EditDistance(lower, name); });
}

std::optional<std::string_view> Intended(std::string_view typed,
                                         std::span<const std::string_view> names) {
  if (names.empty()) return std::nullopt;
  const std::string_view nearest = Nearest(typed, names);
  const std::string lower = Lower(typed.substr(0, kLongestQuote));
  const std::vector<std::string_view> parts = Split(lower, '.');
  const std::vector<std::string_view> wanted = Split(nearest, '.');
  const auto is_slip = [](std::string_view a, std::string_view b) {
    return EditDistance(a, b) <= std::max<size_t>(1, std::max(a.size(), b.size()) * 2 / 5);
  };
  const bool close = parts.size() == wanted.size() ? std::ranges::equal(parts, wanted, is_slip)
                                                   : EditDistance(lower, nearest) <= 2;
  return close ? std::optional(nearest) : std::nullopt;
}

std::string UnknownName(std::string_view what, std::string_view typed,
                        std::span<const std::string_view> names) {
  std::string message = fmt::format("unknown {} {}", what, Quoted(typed));
  const std::optional<std::string_view> intended = Intended(typed, names);
  if (intended) message += fmt::format("; the nearest is '{}'", *intended);
  if (names.size() > (intended ? 1U : 0U) && names.size() <= (intended ? 20U : 40U)) {
    message += fmt::format(" (choose from {})", fmt::join(names, ", "));
  }
  return message;
}

std::string Quoted(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", Prefix(text, kLongestQuote));
  return fmt::format("'{}{}'", std::string_view(escaped).substr(1, escaped.size() - 2),
                     text.size() > kLongestQuote ? "..." : "");
}

std::string WithCommas(long long number) { return fmt::format("{}", fmt::group_digits(number)); }

}  // namespace alea
