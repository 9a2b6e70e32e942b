#include "alea/core/rules/toml_reader.h"

#include <algorithm>
#include <sstream>
#include <utility>

// Lists and inline tables, within each other.
#define TOML_MAX_NESTED_VALUES 16
// The parser asserts that "[)" cannot happen, just before it refuses it. Under NDEBUG it would have
// the compiler assume as much.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// The parser recurses once for each part of a dotted key, and has no limit of its own for those.
constexpr int kMaxDotsInLine = 256;
// It also compares each table with all earlier ones.
constexpr int kMaxLines = 50'000;
constexpr int kMaxValues = 100'000;
constexpr size_t kMaxKeyBytes = 256;

class Flattener {
 public:
  Flattener(std::string_view source, bool with_lines, std::filesystem::path folder)
      : source_(source), with_lines_(with_lines), folder_(std::move(folder)) {}

  void Add(const std::string& key, const toml::node& node, Settings& settings) {
    if (key.size() > kMaxKeyBytes) {
      throw InputError("{}: the key {} is longer than the limit of {} bytes", Origin(node),
                       Quoted(key), kMaxKeyBytes);
    }
    if (const toml::table* table = node.as_table()) {
      for (const auto& [name, inner] : *table) {
        Add((key.empty() ? key : key + '.') + Lower(name.str()), inner, settings);
      }
    } else if (!settings.Add(key, ToSetting(key, node))) {
      throw InputError("{}: {} is set twice, in different letter cases", Origin(node), Quoted(key));
    }
  }

 private:
  std::string Origin(const toml::node& node) const {
    return with_lines_ ? fmt::format("{}:{}", source_, node.source().begin.line) : source_;
  }

  Setting ToSetting(const std::string& key, const toml::node& node) {
    Setting setting{.origin = Origin(node), .folder = folder_};
    if (++values_ > kMaxValues) {
      throw InputError("{}: over the limit of {} values", setting.origin, WithCommas(kMaxValues));
    }
    if (const toml::array* array = node.as_array()) {
      setting.is_list = true;
      for (const toml::node& item : *array) setting.items.push_back(ToSetting(key, item));
    } else if (node.is_string()) {
      setting.text = node.as_string()->get();
    } else if (node.is_integer()) {
      setting.text = std::to_string(node.as_integer()->get());
    } else if (node.is_floating_point()) {
      setting.text = fmt::format("{}", node.as_floating_point()->get());
    } else if (node.is_boolean()) {
      setting.text = node.as_boolean()->get() ? "true" : "false";
    } else {
      throw InputError("{}: {} must hold text, a number, true, false or a list of those",
                       setting.origin, Quoted(key));
    }
    return setting;
  }

  std::string source_;
  bool with_lines_;
  std::filesystem::path folder_;
  int values_ = 0;
};

// Dots that stand together, as in the floor of a room, do not part a key.
int RunsOfDots(std::string_view line) {
  int runs = 0;
  char last = 0;
  for (const char letter : line)
    runs += std::exchange(last, letter) != '.' && letter == '.' ? 1 : 0;
  return runs;
}

void CheckSize(std::string_view toml, std::string_view source) {
  if (toml.size() > kMaxTomlBytes || std::ranges::count(toml, '\n') > kMaxLines) {
    throw InputError("{} is over the limit of {} MiB or {} lines", source, kMaxTomlBytes >> 20,
                     WithCommas(kMaxLines));
  }
  int number = 0;
  for (const std::string_view line : Split(toml, '\n')) {
    ++number;
    // What looks like a comment may be the end of a string of several lines.
    const bool is_comment = Trim(line).starts_with('#') && line.find(R"(""")") == line.npos &&
                            line.find("'''") == line.npos;
    if (!is_comment && RunsOfDots(line) > kMaxDotsInLine) {
      throw InputError("{}:{}: a line may hold at most {} dots", source, number, kMaxDotsInLine);
    }
  }
}

}  // namespace

Settings ParseToml(std::string_view toml, std::string_view source,
                   const std::filesystem::path& folder) {
  CheckSize(toml, source);
  Settings settings;
  try {
    Flattener(source, true, folder).Add("", toml::parse(toml), settings);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: not valid TOML (text and fractions need quotes): {}", source,
                     error.source().begin.line, error.description());
  }
  return settings;
}

Settings ReadTomlFile(const std::filesystem::path& path) {
  return ParseToml(AsUtf8(ReadTextFile(path, kMaxTomlBytes)), path.string(), path.parent_path());
}

Settings ParseAssignment(std::string_view assignment, std::string_view flag) {
  const size_t equals = assignment.find('=');
  const std::string key = Lower(Trim(assignment.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError("{} takes KEY=VALUE, not {}", flag, Quoted(assignment));
  }
  CheckSize(assignment, flag);
  const std::string value(Trim(assignment.substr(equals + 1)));
  Settings settings;
  try {
    const toml::table parsed = toml::parse("value = " + value);
    if (parsed.size() > 1) throw InputError("{} takes one key at a time", flag);
    Flattener(flag, false, {}).Add(key, *parsed.get("value"), settings);
  } catch (const toml::parse_error&) {
    settings.Set(key, {.text = value, .origin = std::string(flag)});
  }
  return settings;
}

std::string TomlString(std::string_view text) {
  std::ostringstream out;
  const toml::value<std::string> value{AsUtf8(text)};
  out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace alea
