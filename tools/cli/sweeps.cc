#include "alea/tools/cli/sweeps.h"

#include <string_view>
#include <utility>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea::cli {
namespace {

constexpr size_t kMaxVariants = 200;

void CheckVariants(size_t count) {
  if (count <= kMaxVariants) return;
  throw InputError("--game and --sweep give more than the {} variants that a study takes",
                   kMaxVariants);
}

// Either assignment may be of a table that holds the other's key.
bool SetOneKey(std::string_view swept, std::string_view other, std::string_view other_flag) {
  const auto key_of = [](std::string_view text) {
    return Lower(Trim(text.substr(0, text.find('='))));
  };
  return ParseAssignment(other, other_flag).Has(key_of(swept)) ||
         ParseAssignment(swept, "--sweep").Has(key_of(other)) || key_of(swept) == key_of(other);
}

}  // namespace

std::vector<std::string_view> ListedValues(std::string_view text) {
  std::vector<std::string_view> values;
  size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool starts_value = depth > 0 || Trim(text.substr(start, at - start)).empty();
    if (quote != 0) {
      if (c == quote) quote = 0;
      if (c == '\\' && quote == '"') ++at;
    } else if (starts_value && (c == '"' || c == '\'')) {
      quote = c;
    } else if (starts_value && (c == '[' || c == '{')) {
      ++depth;
    } else if (depth > 0 && (c == ']' || c == '}')) {
      --depth;
    } else if (depth == 0 && c == ',') {
      values.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  values.push_back(text.substr(start));
  return values;
}

std::vector<std::vector<std::string>> Combinations(const std::vector<std::string>& sweeps,
                                                   size_t games) {
  CheckVariants(games);
  std::vector<std::vector<std::string>> combinations(1);
  for (const std::string_view sweep : sweeps) {
    const size_t equals = sweep.find('=');
    if (equals == std::string_view::npos || equals + 1 == sweep.size()) {
      throw InputError("--sweep takes KEY=a,b,c, such as setup.difficulty=0.3,0.5, not {}",
                       Quoted(sweep));
    }
    const std::vector<std::string_view> values = ListedValues(sweep.substr(equals + 1));
    CheckVariants(games * combinations.size() * values.size());
    std::vector<std::vector<std::string>> longer;
    for (const std::vector<std::string>& combination : combinations) {
      for (const std::string_view value : values) {
        longer.emplace_back(combination)
            .push_back(fmt::format("{}={}", sweep.substr(0, equals), Trim(value)));
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

void RefuseKeysGivenTwice(const std::vector<std::string>& swept,
                          const std::vector<std::string>& set, std::string_view own_flag) {
  for (size_t i = 0; i < swept.size(); ++i) {
    const auto check = [&](std::string_view other, std::string_view flag) {
      if (!SetOneKey(swept[i], other, flag)) return;
      throw InputError("{0} {1} and {2} {3} set the same key; give all its values in one {0}",
                       own_flag, Quoted(swept[i]), flag, Quoted(other));
    };
    for (size_t j = 0; j < i; ++j) check(swept[j], own_flag);
    for (const std::string& other : set) check(other, "--set");
  }
}

}  // namespace alea::cli
