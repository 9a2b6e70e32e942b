#pragma once

// The options of a UCI engine, whether it is another or Alea itself.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace alea {

struct UciOption {
  std::string name;
  // In lower case. Any but "spin", "check", "combo" and "button" takes every text.
  std::string type;
  std::optional<double> min;
  std::optional<double> max;
  std::vector<std::string> choices;

  // Nothing unless `line` is "option name NAME type TYPE ...".
  static std::optional<UciOption> Parse(std::string_view line);

  // `value` as the engine spells it. Engines ignore a value that they did not declare, so that is
  // an `InputError`.
  std::string Checked(std::string_view value) const;
};

// In any letter case. Null if there is none.
const UciOption* FindUciOption(std::span<const UciOption> options, std::string_view name);
// The same, but throws `InputError` if there is none.
const UciOption& UciOptionNamed(std::span<const UciOption> options, std::string_view name);

}  // namespace alea
