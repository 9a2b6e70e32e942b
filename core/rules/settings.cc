#include "alea/core/rules/settings.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr int kMaxItemsInText = 10'000;

std::string ItemAsToml(const Setting& item) {
  if (!item.is_list) {
    const auto number = ParseNumber<int64_t>(item.text);
    return number && std::to_string(*number) == item.text ? item.text : TomlString(item.text);
  }
  std::vector<std::string> items;
  items.reserve(item.items.size());
  for (const Setting& inner : item.items) items.push_back(ItemAsToml(inner));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string KeyAsToml(std::string_view key) {
  std::vector<std::string> parts;
  for (const std::string_view part : Split(key, '.')) {
    const bool bare = !part.empty() &&
                      part.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == part.npos;
    parts.push_back(bare ? std::string(part) : TomlString(part));
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

// The key that was probably meant, or else those that could stand in the same place.
std::string RemedyFor(std::string_view key, const std::vector<std::string_view>& known) {
  if (known.empty()) return "it takes none";
  if (const auto intended = Intended(key, known))
    return fmt::format("the nearest is '{}'", *intended);
  for (std::string_view table = key;;) {
    table = table.substr(0, table.substr(0, table.size() - 1).rfind('.') + 1);
    std::set<std::string_view> choices;
    for (const std::string_view name : known) {
      if (name.starts_with(table)) choices.insert(Split(name.substr(table.size()), '.').front());
    }
    if (choices.empty()) continue;
    return fmt::format("{} {}",
                       table.empty() ? "it takes" : fmt::format("after '{}' it takes", table),
                       fmt::join(choices, ", "));
  }
}

}  // namespace

void Settings::Set(std::string_view key, Setting value) { values_[Lower(key)] = std::move(value); }

bool Settings::Add(std::string_view key, Setting value) {
  return values_.emplace(Lower(key), std::move(value)).second;
}

std::optional<Setting> Settings::Take(std::string_view key) {
  if (!Has(key)) return std::nullopt;
  return std::move(values_.extract(values_.find(key)).mapped());
}

void Settings::Merge(Settings other) {
  for (auto& [key, value] : other.values_) values_[key] = std::move(value);
}

void Settings::MergeBeneath(Settings defaults) { values_.merge(defaults.values_); }

bool Settings::Has(std::string_view key) {
  known_.emplace(key);
  return values_.contains(key);
}

void Settings::Drop(std::string_view prefix) {
  std::erase_if(values_, [&](const auto& value) { return value.first.starts_with(prefix); });
}

std::vector<std::string> Settings::Children(std::string_view prefix) const {
  const std::string start = std::string(prefix) + '.';
  std::set<std::string> children;
  for (auto it = values_.lower_bound(start); it != values_.end() && it->first.starts_with(start);
       ++it) {
    children.emplace(Split(std::string_view(it->first).substr(start.size()), '.').front());
  }
  return {children.begin(), children.end()};
}

const Setting* Settings::Scalar(std::string_view key) {
  if (!Has(key)) return nullptr;
  const Setting& value = values_.find(key)->second;
  if (value.is_list) Fail(key, "takes one value, not a list");
  return &value;
}

void Settings::Resolve(std::string_view key, std::string toml) {
  if (resolved_.insert_or_assign(std::string(key), std::move(toml)).second) {
    resolved_order_.emplace_back(key);
  }
}

bool Settings::Bool(std::string_view key, bool fallback) {
  if (const Setting* value = Scalar(key)) {
    const std::string text = Lower(Trim(value->text));
    if (text != "true" && text != "false") {
      Fail(key, fmt::format("must be true or false, not {}", Quoted(value->text)));
    }
    fallback = text == "true";
  }
  Resolve(key, fallback ? "true" : "false");
  return fallback;
}

int64_t Settings::Int(std::string_view key, int64_t fallback, int64_t min, int64_t max) {
  if (const Setting* value = Scalar(key)) {
    const std::string_view text = Trim(value->text);
    const auto number = ParseNumber<int64_t>(text.substr(text.starts_with('+') ? 1 : 0));
    if (!number || *number < min || *number > max) {
      Fail(key,
           fmt::format("must be a whole number from {} to {}, not {}", min, max, Quoted(text)));
    }
    fallback = *number;
  }
  Resolve(key, std::to_string(fallback));
  return fallback;
}

double Settings::Real(std::string_view key, double fallback, double min, double max) {
  if (const Setting* value = Scalar(key)) {
    auto number = ParseNumber<double>(Trim(value->text));
    if (const auto exact = Fraction::Parse(value->text); exact && !number) {
      number = exact->ToDouble();
    }
    if (!number || !(*number >= min) || *number > max) {
      Fail(key,
           fmt::format("must be a number from {} to {}, not {}", min, max, Quoted(value->text)));
    }
    fallback = *number;
  }
  Resolve(key, fmt::format("{}", fallback));
  return fallback;
}

Fraction Settings::Exact(std::string_view key, Fraction fallback, Fraction min, Fraction max) {
  if (const Setting* value = Scalar(key)) {
    const auto number = Fraction::Parse(value->text);
    if (!number || *number < min || *number > max) {
      Fail(key, fmt::format("must be a fraction or a decimal from {} to {}, not {}", min.ToString(),
                            max.ToString(), Quoted(value->text)));
    }
    fallback = *number;
  }
  Resolve(key, fallback.denominator() == 1 ? fallback.ToString() : TomlString(fallback.ToString()));
  return fallback;
}

std::string Settings::Text(std::string_view key, std::string_view fallback) {
  const Setting* value = Scalar(key);
  std::string text = value != nullptr ? value->text : std::string(fallback);
  Resolve(key, TomlString(text));
  return text;
}

size_t Settings::Choice(std::string_view key, size_t fallback, Names names) {
  if (const Setting* value = Scalar(key)) {
    fallback = std::ranges::find(names, Lower(Trim(value->text))) - names.begin();
    if (fallback == names.size()) Fail(key, "has the " + UnknownName("value", value->text, names));
  }
  Resolve(key, TomlString(names[fallback]));
  return fallback;
}

std::vector<Setting> Settings::List(std::string_view key) {
  if (!Has(key)) return {};
  Setting list = values_.find(key)->second;
  if (!list.is_list) {
    if (std::ranges::count(list.text, ',') >= kMaxItemsInText) {
      Fail(key, fmt::format("has more than {} items", WithCommas(kMaxItemsInText)));
    }
    list.is_list = true;
    for (const std::string_view item : Split(list.text, ',')) {
      list.items.push_back({.text = std::string(Trim(item)), .origin = list.origin});
    }
  }
  Resolve(key, ItemAsToml(list));
  return list.items;
}

std::vector<std::string> Settings::Words(std::string_view key, std::string_view fallback) {
  std::string text = Has(key) ? "" : std::string(fallback);
  for (const Setting& item : List(key)) {
    if (item.is_list) Fail(key, "takes words, not lists of them");
    text += Lower(item.text) + ' ';
  }
  std::ranges::replace(text, ',', ' ');
  const std::vector<std::string_view> words = alea::Words(text);
  Resolve(key, TomlString(fmt::format("{}", fmt::join(words, " "))));
  return {words.begin(), words.end()};
}

std::filesystem::path Settings::Path(std::string_view key) {
  const Setting* value = Scalar(key);
  if (value == nullptr) return {};
  const std::filesystem::path path =
      std::filesystem::absolute(value->folder / "." / value->text).lexically_normal();
  Resolve(key, TomlString(path.string()));
  return path;
}

void Settings::Fail(std::string_view key, std::string_view problem) const {
  const auto found = values_.find(key);
  if (found == values_.end()) throw InputError("{} {}", key, problem);
  throw InputError("{}: {} {}", found->second.origin, key, problem);
}

void Settings::RejectUnread(std::string_view reader, std::string_view prefix) const {
  for (const auto& [key, value] : values_) {
    if (resolved_.contains(key) || !key.starts_with(prefix)) continue;
    throw InputError("{}: {} has no key {}; {}", value.origin, reader, Quoted(key),
                     RemedyFor(key, {known_.begin(), known_.end()}));
  }
}

std::string Settings::ResolvedToml() const {
  // Keys without a table must come first; the tables follow in the order of their first use.
  std::vector<std::pair<std::string, std::string>> tables = {{"", ""}};
  for (const std::string& key : resolved_order_) {
    const size_t dot = key.find('.');
    const std::string name = dot == std::string::npos ? "" : key.substr(0, dot);
    auto table = std::ranges::find(tables, name, &std::pair<std::string, std::string>::first);
    if (table == tables.end()) {
      table = tables.emplace(table, name, fmt::format("\n[{}]\n", KeyAsToml(name)));
    }
    table->second += fmt::format("{} = {}\n", KeyAsToml(key.substr(dot + 1)), resolved_.at(key));
  }
  std::string toml;
  for (const auto& table : tables) toml += table.second;
  return toml;
}

}  // namespace alea
