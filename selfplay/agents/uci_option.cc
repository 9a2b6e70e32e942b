#include "alea/selfplay/agents/uci_option.h"

#include <algorithm>
#include <cstdint>

#include <fmt/ranges.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

std::string CheckedSpin(const UciOption& option, std::string_view value) {
  const std::optional<int64_t> number = ParseNumber<int64_t>(value);
  const auto real = static_cast<double>(number.value_or(0));
  if (number && real >= option.min.value_or(real) && real <= option.max.value_or(real)) {
    return std::to_string(*number);
  }
  throw InputError("{} must be a whole number{}{}, not {}", Quoted(option.name),
                   option.min ? fmt::format(" from {}", *option.min) : "",
                   option.max ? fmt::format(" to {}", *option.max) : "", Quoted(value));
}

}  // namespace

std::optional<UciOption> UciOption::Parse(std::string_view line) {
  const std::vector<std::string_view> words = Words(line);
  if (words.size() < 5 || words[0] != "option" || words[1] != "name") return std::nullopt;
  const auto type = std::find(words.begin() + 3, words.end() - 1, "type");
  if (type == words.end() - 1) return std::nullopt;
  UciOption option = {.name = fmt::format("{}", fmt::join(words.begin() + 2, type, " ")),
                      .type = Lower(type[1])};
  if (option.type == "check") option.choices = {"true", "false"};
  std::string_view field;
  for (const std::string_view word : std::span(type + 2, words.end())) {
    if (word == "default" || word == "min" || word == "max" || word == "var") {
      // A choice may well be called "default" or "max".
      const bool is_choice = field == "var" && word != "var" && option.choices.back().empty();
      if (!is_choice) {
        field = word;
        if (field == "var") option.choices.emplace_back();
        continue;
      }
    }
    if (field == "min") option.min = ParseNumber<double>(word);
    if (field == "max") option.max = ParseNumber<double>(word);
    if (field == "var") {
      std::string& choice = option.choices.back();
      choice.append(choice.empty() ? "" : " ").append(word);
    }
  }
  return option;
}

std::string UciOption::Checked(std::string_view value) const {
  if (value.find_first_of("\r\n") != std::string_view::npos) {
    throw InputError("{} must be one line, not {}", Quoted(name), Quoted(value));
  }
  if (type == "spin") return CheckedSpin(*this, value);
  if (type == "button") {
    if (value.empty() || Lower(value) == "true") return "";
    throw InputError("{} is a button, and takes no value such as {}", Quoted(name), Quoted(value));
  }
  if ((type != "check" && type != "combo") || choices.empty()) return std::string(value);
  const auto choice = std::ranges::find(choices, Lower(value), Lower);
  if (choice != choices.end()) return *choice;
  const std::vector<std::string_view> names(choices.begin(), choices.end());
  throw InputError("{}: {}", Quoted(name), UnknownName("value", value, names));
}

const UciOption* FindUciOption(std::span<const UciOption> options, std::string_view name) {
  const auto found = std::ranges::find(options, Lower(name),
                                       [](const UciOption& option) { return Lower(option.name); });
  return found == options.end() ? nullptr : &*found;
}

const UciOption& UciOptionNamed(std::span<const UciOption> options, std::string_view name) {
  if (const UciOption* option = FindUciOption(options, name)) return *option;
  if (options.empty()) throw InputError("it has no options, so not {}", Quoted(name));
  std::vector<std::string_view> names;
  for (const UciOption& option : options) names.push_back(option.name);
  throw InputError("{}", UnknownName("option", name, names));
}

}  // namespace alea
