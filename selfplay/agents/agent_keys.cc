#include "alea/selfplay/agents/agent_keys.h"

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// Every game's record holds its players' specs.
constexpr size_t kMaxSpecBytes = 4096;

std::string OriginOf(std::string_view text) { return "agent " + Quoted(text); }

}  // namespace

std::string KindOf(std::string_view text) { return Lower(Trim(text.substr(0, text.find(':')))); }

std::vector<std::pair<std::string, std::string>> SplitKeys(std::string_view text) {
  if (text.size() > kMaxSpecBytes) {
    throw InputError("{} is longer than the limit of {} bytes", OriginOf(text),
                     WithCommas(kMaxSpecBytes));
  }
  std::vector<std::pair<std::string, std::string>> pairs;
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return pairs;
  for (const std::string_view pair : Split(text.substr(colon + 1), ',')) {
    if (Trim(pair).empty()) continue;
    const size_t equals = pair.find('=');
    if (equals == std::string_view::npos) {
      throw InputError("{}: {} is not key=value", OriginOf(text), Quoted(pair));
    }
    pairs.emplace_back(Lower(Trim(pair.substr(0, equals))), Trim(pair.substr(equals + 1)));
  }
  return pairs;
}

Settings ReadKeys(std::string_view text) {
  const std::string origin = OriginOf(text);
  Settings keys;
  for (const auto& [key, value] : SplitKeys(text)) {
    if (!keys.Add(key, {.text = value, .origin = origin})) {
      throw InputError("{}: {} is given twice", origin, Quoted(key));
    }
  }
  return keys;
}

}  // namespace alea
