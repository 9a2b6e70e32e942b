#include "alea/core/rules/toml_reader.h"

#include <algorithm>
#include <sstream>

#include <toml++/toml.h>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// The parser recurses once for each part of a dotted key, and has no limit of its own for those.
constexpr long kMaxDotsInLine = 256;

class Flattener {
 public:
  Flattener(std::string_view source, bool with_lines, std::filesystem::path folder)
      : source_(source), with_lines_(with_lines), folder_(std::move(folder)) {}

  void Add(const std::string& key, const toml::node& node, Settings& settings) const {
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

  Setting ToSetting(const std::string& key, const toml::node& node) const {
    Setting setting{.origin = Origin(node), .folder = folder_};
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
};

void RefuseDeepKeys(std::string_view toml, std::string_view source) {
  int number = 0;
  for (const std::string_view line : Split(toml, '\n')) {
    ++number;
    if (!Trim(line).starts_with('#') && std::ranges::count(line, '.') > kMaxDotsInLine) {
      throw InputError("{}:{}: a line may hold at most {} dots", source, number, kMaxDotsInLine);
    }
  }
}

}  // namespace

Settings ParseToml(std::string_view toml, std::string_view source,
                   const std::filesystem::path& folder) {
  RefuseDeepKeys(toml, source);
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
  RefuseDeepKeys(assignment, flag);
  const std::string value(Trim(assignment.substr(equals + 1)));
  Settings settings;
  try {
    const toml::table parsed = toml::parse("value = " + value);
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
