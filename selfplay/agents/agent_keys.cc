#include "alea/selfplay/agents/agent_keys.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/ranges.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// Every game's record holds its players' specs.
constexpr size_t kMaxSpecBytes = 4096;

// Takes a value in quotes off the front of `rest`, if one is there and a comma or the end follows.
std::optional<std::string> TakeQuoted(std::string_view& rest) {
  const std::string_view text = Trim(rest);
  if (!text.starts_with('"')) return std::nullopt;
  std::string value;
  size_t at = 1;
  for (; at < text.size() && (text[at] != '"' || text.substr(at).starts_with("\"\"")); ++at) {
    value += text[at];
    if (text[at] == '"') ++at;
  }
  if (at == text.size()) return std::nullopt;
  const std::string_view after = Trim(text.substr(at + 1));
  if (!after.empty() && !after.starts_with(',')) return std::nullopt;
  rest = after;
  return value;
}

// A value ends at a comma. A path goes on until the next key, so that "runs/a,b" needs no quotes.
std::string TakeValue(std::string_view& rest, bool is_path) {
  if (std::optional<std::string> quoted = TakeQuoted(rest)) return *std::move(quoted);
  size_t end = std::min(rest.find(','), rest.size());
  while (is_path && end < rest.size()) {
    const std::string_view next = Split(rest.substr(end + 1), ',').front();
    if (Trim(next).empty() || next.find('=') != std::string_view::npos) break;
    end += 1 + next.size();
  }
  return std::string(Trim(std::exchange(rest, rest.substr(end)).substr(0, end)));
}

}  // namespace

std::string KindOf(std::string_view text) { return Lower(Trim(text.substr(0, text.find(':')))); }

Settings ReadKeys(std::string_view text) {
  const std::string origin = "agent " + Quoted(text);
  if (text.size() > kMaxSpecBytes) {
    throw InputError("{} is longer than the limit of {} bytes", origin, WithCommas(kMaxSpecBytes));
  }
  Settings keys;
  // It starts at the colon, and then at each comma.
  for (std::string_view rest = text.substr(std::min(text.find(':'), text.size())); !rest.empty();) {
    rest.remove_prefix(1);
    const std::string_view name = rest.substr(0, rest.find_first_of("=,"));
    rest.remove_prefix(name.size());
    if (!rest.starts_with('=')) {
      if (Trim(name).empty()) continue;
      throw InputError("{}: {} is not key=value; put a value with a comma in double quotes", origin,
                       Quoted(name));
    }
    rest.remove_prefix(1);
    const std::string key = Lower(Trim(name));
    if (!keys.Add(key,
                  {.text = TakeValue(rest, key == "eval" || key == "cmd"), .origin = origin})) {
      throw InputError("{}: {} is given twice", origin, Quoted(key));
    }
  }
  return keys;
}

std::string KeyValue(std::string_view value) {
  if (value.find_first_of(",\"") == std::string_view::npos && Trim(value) == value) {
    return std::string(value);
  }
  return fmt::format("\"{}\"", fmt::join(Split(value, '"'), "\"\""));
}

}  // namespace alea
