#include "alea/selfplay/balance/rule_keys.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"

namespace alea {
namespace {

constexpr double kLargestEnd = 1e9;
// Rules keep six decimals.
constexpr double kFinestStep = 1e-6;

std::optional<double> NumberIn(std::string_view text) {
  if (const std::optional<Fraction> exact = Fraction::Parse(Trim(text))) return exact->ToDouble();
  const std::optional<double> number = ParseNumber<double>(Trim(text));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string NumberText(double number) {
  std::string text = fmt::format("{:.6f}", std::round(number / kFinestStep) * kFinestStep + 0.0);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

// A colour's key that is not set has the value for both.
std::string ValueNow(const std::string& key, const Variant& variant) {
  Settings rules = ParseToml(variant.rules().toml, "the rules");
  const std::string for_both = Replaced(Replaced(key, ".white.", "."), ".black.", ".");
  for (const std::string& name : {key, for_both}) {
    const std::optional<Setting> value = rules.Take(name);
    if (!value) continue;
    const std::optional<double> number = NumberIn(value->text);
    return number ? NumberText(*number) : value->text;
  }
  return "";
}

bool Takes(const RulesCheck& check, const std::string& key, double value) try {
  check({key + '=' + NumberText(value)});
  return true;
} catch (const InputError&) {
  return false;
}

// The ends, the present value, and between 100 and 1,000 round numbers.
std::vector<std::string> Ladder(double low, double high, std::optional<double> now, bool is_whole) {
  const double round = std::pow(10, std::ceil(std::log10((high - low) / 1000) - 1e-9));
  const double step = std::max(round, is_whole ? 1 : kFinestStep);
  std::vector<double> numbers = {low, high};
  if (now && *now > low && *now < high) numbers.push_back(*now);
  for (int64_t n = std::llround(std::ceil(low / step)); n * step < high; ++n) {
    numbers.push_back(n * step);
  }
  std::ranges::sort(numbers);
  std::vector<std::string> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), NumberText);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

// Numbers are put in order. One between two values, or beyond them, has a fractional level.
void PlaceOrigin(VariedKey& varied) {
  std::vector<std::string>& values = varied.values;
  Dimension& dimension = varied.dimension;
  dimension.levels = static_cast<int>(values.size());
  dimension.ordered =
      std::ranges::all_of(values, [](auto& text) { return NumberIn(text).has_value(); });
  if (!dimension.ordered) {
    const auto now = std::ranges::find_if(values, [&](const std::string& value) {
      Settings given = ParseAssignment("key=" + value, "--vary");
      return Lower(given.Take("key").value_or(Setting()).text) == Lower(varied.original);
    });
    if (now != values.end() && !varied.original.empty()) dimension.origin = now - values.begin();
    return;
  }
  const auto number = [](const std::string& text) { return NumberIn(text).value_or(0); };
  std::ranges::stable_sort(values, {}, number);
  const std::optional<double> now = NumberIn(varied.original);
  if (!now) return;
  const auto above =
      std::ranges::lower_bound(values.begin() + 1, values.end() - 1, *now, {}, number);
  const double gap = std::max(number(*above) - number(above[-1]), kFinestStep);
  dimension.origin = static_cast<double>(above - values.begin()) - (number(*above) - *now) / gap;
}

VariedKey RangeOf(const std::string& key, double low, double high, const Variant& variant,
                  const RulesCheck& check) {
  VariedKey varied = {.key = key, .original = ValueNow(key, variant)};
  const bool is_whole =
      low == std::floor(low) && high == std::floor(high) && !Takes(check, key, low + 0.5);
  varied.values = Ladder(low, high, NumberIn(varied.original), is_whole);
  PlaceOrigin(varied);
  return varied;
}

// Stored rules have a line for each key.
std::vector<std::string> KeysOf(const RuleSet& rules) {
  std::vector<std::string> keys;
  std::string_view table;
  for (const std::string_view line : Split(rules.toml, '\n')) {
    if (line.starts_with('[')) table = line.substr(1, line.size() - 2);
    const size_t equals = line.find(" = ");
    if (table.empty() || equals == line.npos) continue;
    const std::string value = Replaced(line.substr(equals + 3), "\"", "");
    // Text that is a whole number names a rank or the like. A fraction is in quotes.
    const bool is_text = line[equals + 3] == '"' && value.find_first_of("/.") == value.npos;
    if (!is_text && NumberIn(value))
      keys.push_back(fmt::format("{}.{}", table, line.substr(0, equals)));
  }
  return keys;
}

// These name a start, cut games off, or only guide an evaluator.
bool IsBookkeeping(std::string_view key) {
  return key == "setup.number" || key == "rules.max_plies" || key.ends_with(".worth") ||
         key.ends_with(".decoration");
}

}  // namespace

VariedKey ReadVariedKey(std::string_view typed, std::span<const std::string_view> values,
                        const Variant& variant, const RulesCheck& check) {
  const std::string key = Lower(Trim(typed));
  if (values.size() > 1) {
    if (values.size() > kMostListedValues) {
      throw InputError("--vary {} lists over {} values", Quoted(key), kMostListedValues);
    }
    VariedKey varied = {.key = key, .original = ValueNow(key, variant)};
    for (const std::string_view value : values) {
      if (std::ranges::count(varied.values, Trim(value)) > 0) {
        throw InputError("--vary {} lists {} twice", Quoted(key), Quoted(Trim(value)));
      }
      check({key + '=' + varied.values.emplace_back(Trim(value))});
    }
    PlaceOrigin(varied);
    return varied;
  }
  const size_t dots = values[0].find("..");
  const std::optional<double> low = NumberIn(values[0].substr(0, dots));
  const std::optional<double> high =
      dots == std::string_view::npos ? std::nullopt : NumberIn(values[0].substr(dots + 2));
  if (!low || !high || *high - *low < 2 * kFinestStep || std::max(-*low, *high) > kLargestEnd) {
    throw InputError(
        "--vary {} takes LOW..HIGH, with LOW below HIGH and both within a billion of 0, or a list "
        "such as a,b,c, not {}",
        Quoted(key), Quoted(values[0]));
  }
  for (const double end : {*low, *high}) check({key + '=' + NumberText(end)});
  return RangeOf(key, *low, *high, variant, check);
}

std::vector<VariedKey> OwnKeys(const Variant& variant, bool for_white, const RulesCheck& check) {
  const std::vector<std::string> written = KeysOf(variant.rules());
  std::vector<VariedKey> keys;
  for (std::string key : written) {
    if (keys.size() == kMostOwnKeys || IsBookkeeping(key) || !variant.IsMainKey(key)) continue;
    const double now = NumberIn(ValueNow(key, variant)).value_or(0);
    if (for_white && key.starts_with("combat.")) {
      const std::string own = "combat.white." + key.substr(key.find('.') + 1);
      if (std::ranges::count(written, own) > 0) continue;
      if (Takes(check, own, now)) key = own;
    }
    // At 0 a key is mostly a rule that is switched off.
    if (now == 0) continue;
    const bool is_whole = now == std::floor(now) && !Takes(check, key, now + 0.5);
    // Comes back towards the present value until the rules take it.
    const auto end_at = [&](double reach) {
      for (int tries = 0; tries < 4; ++tries, reach /= 2) {
        const double end = now + (is_whole ? std::round(reach) : reach);
        if (Takes(check, key, end)) return end;
      }
      return now;
    };
    const double low = end_at(-std::abs(now) / 2);
    const double high = end_at(std::abs(now));
    if (high - low > kFinestStep) keys.push_back(RangeOf(key, low, high, variant, check));
  }
  return keys;
}

std::vector<Dimension> DimensionsOf(std::span<const VariedKey> keys) {
  std::vector<Dimension> dimensions(keys.size());
  std::ranges::transform(keys, dimensions.begin(), &VariedKey::dimension);
  return dimensions;
}

std::vector<std::string> AssignmentsOf(std::span<const VariedKey> keys, const Levels& levels) {
  std::vector<std::string> assignments;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].dimension.origin != levels[i]) assignments.push_back(keys[i].Assignment(levels[i]));
  }
  return assignments;
}

}  // namespace alea
