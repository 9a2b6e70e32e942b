#include "alea/core/games/dungeon/table.h"

#include <optional>

namespace alea::dungeon {
namespace {

constexpr int kMaxWeight = 1'000'000;
constexpr size_t kMaxNameLength = 32;

// Positions and actions hold these names, between punctuation of their own.
bool IsName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxNameLength && name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == name.npos;
}

}  // namespace

std::vector<std::string> Table::Names(Settings& settings, const std::string& section, int limit) {
  std::vector<std::string> names = settings.Children(section);
  for (size_t i = 0; i < names.size(); ++i) {
    const Table table(settings, section + '.' + names[i]);
    if (!IsName(names[i])) {
      throw InputError(
          "{}{} needs a name of at most {} letters, digits and hyphens that starts with a letter",
          table.Origin(), Quoted(table.path_), kMaxNameLength);
    }
    if (settings.Children(table.path_).empty()) table.FailWhole("must be a table");
    if (std::cmp_equal(i, limit)) {
      table.FailWhole(fmt::format("is too many: there may be {} {}", limit, section));
    }
  }
  return names;
}

size_t Table::Choice(std::string_view key, Settings::Names names) const {
  Require(key);
  return settings_.Choice(Key(key), 0, names);
}

Weights Table::WeightsByFloor(std::string_view key) const {
  Weights weights;
  for (const Setting& entry : ListByFloor(key)) {
    const std::optional<int> weight = ParseNumber<int>(entry.text);
    if (!weight || *weight < 0 || *weight > kMaxWeight) {
      FailAt(entry, key,
             fmt::format("must hold a whole number from 0 to {} for each floor, not {}", kMaxWeight,
                         Quoted(entry.text)));
    }
    weights.values.push_back(*weight);
  }
  return weights;
}

ByFloor<Range> Table::RangesByFloor(std::string_view key, int max) const {
  ByFloor<Range> ranges;
  for (const Setting& entry : ListByFloor(key)) {
    const std::vector<std::string_view> ends = Split(entry.text, '-');
    const std::optional<int> low = ParseNumber<int>(Trim(ends.front()));
    const std::optional<int> high = ParseNumber<int>(Trim(ends.back()));
    if (ends.size() > 2 || !low || !high || *low > *high || *high > max) {
      FailAt(entry, key,
             fmt::format("must hold a number from 0 to {} or a range such as \"1-3\" for each "
                         "floor, not {}",
                         max, entry.is_list ? "a list" : Quoted(entry.text)));
    }
    ranges.values.push_back({*low, *high});
  }
  return ranges;
}

void Table::Require(std::string_view key) const {
  if (!Has(key)) FailWhole(fmt::format("needs the key '{}'", key));
}

std::vector<Setting> Table::ListByFloor(std::string_view key) const {
  std::vector<Setting> entries = List(key);
  if (entries.size() > kMaxFloors) Fail(key, fmt::format("lists more than {} floors", kMaxFloors));
  return entries;
}

void Table::Fail(std::string_view key, std::string_view problem) const {
  if (!Has(key)) FailWhole(fmt::format("lacks '{}', which {}", key, problem));
  settings_.Fail(Key(key), problem);
}

void Table::FailAt(const Setting& entry, std::string_view key, std::string_view problem) const {
  throw InputError("{}: {} {}", entry.origin, Key(key), problem);
}

void Table::FailWhole(std::string_view problem) const {
  throw InputError("{}{} {}", Origin(), path_, problem);
}

std::string Table::Origin() const {
  // A table has no line of its own, so one of its keys stands for it.
  std::string key = path_;
  while (!settings_.Children(key).empty()) key += '.' + settings_.Children(key).front();
  const std::optional<Setting> first = settings_.Take(key);
  return first ? first->origin + ": " : "";
}

}  // namespace alea::dungeon
