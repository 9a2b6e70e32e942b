#include "alea/core/rules/toml_reader.h"

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <toml11/parser.hpp>
#include <toml11/serializer.hpp>
#include <toml11/types.hpp>

#include "alea/core/rules/toml_limits.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"
#include "alea/core/util/unicode.h"

namespace alea {

// Sorted tables, so that of two mistakes the same one is always reported.
struct TomlConfig : toml::type_config {
  using comment_type = toml::discard_comments;
  template <typename Key, typename Value>
  using table_type = std::map<Key, Value>;
};

}  // namespace alea

// The parser would go on after an error, with a copy of the values that each further one concerns,
// and from a place that `CheckTomlLimits` took for the inside of a string. It has no option to
// stop.
template <>
void toml::detail::context<alea::TomlConfig>::report_error(error_info err) {
  throw syntax_error("", {std::move(err)});
}

namespace alea {
namespace {

using TomlValue = toml::basic_value<TomlConfig>;

constexpr size_t kMaxKeyBytes = 256;

// Throws `toml::syntax_error`, with one error.
TomlValue ParseDocument(std::string_view toml) {
  const std::string text = Replaced(toml, "\r\n", "\n") + '\n';
  // The parser copies the file's name at every step, so it gets none.
  return toml::parse<TomlConfig>(std::vector<unsigned char>(text.begin(), text.end()), "");
}

std::string DescribeSyntaxError(const toml::error_info& error, std::string_view source) {
  const toml::source_location& place = error.locations().front().first;
  std::string_view cause = error.title();
  // It starts with the name of a function, as in "toml::parse_key: ".
  if (cause.starts_with("toml::")) cause.remove_prefix(cause.find(':', sizeof("toml::")) + 1);
  const std::string_view line = place.lines().empty() ? "" : Trim(place.first_line());
  // A bad escape is found in a named copy of its string, whose lines are not the file's.
  const std::string number =
      place.file_name().empty() ? fmt::format(":{}", place.first_line_number()) : "";
  return fmt::format("{}{}: not valid TOML (text and fractions need quotes): {}: {}", source,
                     number, Quoted(line),
                     Prefix(Trim(cause.substr(0, cause.find('\n'))), kMaxKeyBytes));
}

class Flattener {
 public:
  Flattener(std::string_view source, bool with_lines, std::filesystem::path folder)
      : source_(source), with_lines_(with_lines), folder_(std::move(folder)) {}

  void Add(const std::string& key, const TomlValue& node, Settings& settings) {
    if (key.size() > kMaxKeyBytes) {
      throw InputError("{}: the key {} is longer than the limit of {} bytes", Origin(node),
                       Quoted(key), kMaxKeyBytes);
    }
    if (node.is_table()) {
      for (const auto& [name, inner] : node.as_table()) {
        Add((key.empty() ? key : key + '.') + Lower(name), inner, settings);
      }
    } else if (!settings.Add(key, ToSetting(key, node))) {
      throw InputError("{}: {} is set twice, in different letter cases", Origin(node), Quoted(key));
    }
  }

 private:
  std::string Origin(const TomlValue& node) const {
    return with_lines_ ? fmt::format("{}:{}", source_, node.location().first_line_number())
                       : source_;
  }

  Setting ToSetting(const std::string& key, const TomlValue& node) {
    Setting setting{.origin = Origin(node), .folder = folder_};
    if (node.is_array()) {
      setting.is_list = true;
      for (const TomlValue& item : node.as_array()) setting.items.push_back(ToSetting(key, item));
    } else if (node.is_string()) {
      setting.text = node.as_string();
    } else if (node.is_integer()) {
      setting.text = std::to_string(node.as_integer());
    } else if (node.is_floating()) {
      setting.text = fmt::format("{}", node.as_floating());
    } else if (node.is_boolean()) {
      setting.text = node.as_boolean() ? "true" : "false";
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

}  // namespace

Settings ParseToml(std::string_view toml, std::string_view source,
                   const std::filesystem::path& folder) {
  CheckTomlLimits(toml, source);
  Settings settings;
  try {
    Flattener(source, true, folder).Add("", ParseDocument(toml), settings);
  } catch (const toml::syntax_error& error) {
    throw InputError("{}", DescribeSyntaxError(error.errors().front(), source));
  }
  return settings;
}

Settings ReadTomlFile(const std::filesystem::path& path) {
  return ParseToml(ReadTextFile(path, kMaxTomlBytes), path.string(), path.parent_path());
}

Settings ParseAssignment(std::string_view assignment, std::string_view flag) {
  const size_t equals = assignment.find('=');
  const std::string key = Lower(Trim(assignment.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError("{} takes KEY=VALUE, not {}", flag, Quoted(assignment));
  }
  const std::string value(Trim(assignment.substr(equals + 1)));
  const std::string toml = "value = " + value;
  CheckTomlLimits(toml, flag);
  Settings settings;
  try {
    const TomlValue parsed = ParseDocument(toml);
    if (parsed.size() > 1) throw InputError("{} takes one key at a time", flag);
    Flattener(flag, false, {}).Add(key, parsed.at("value"), settings);
  } catch (const toml::syntax_error&) {
    settings.Set(key, {.text = value, .origin = std::string(flag)});
  }
  return settings;
}

std::string TomlString(std::string_view text) {
  std::string quoted = toml::format(TomlValue(AsUtf8(text)));
  // Unicode's other line breaks.
  for (const auto& [raw, escaped] : {std::pair<const char*, const char*>{"\u0085", "\\u0085"},
                                     {"\u2028", "\\u2028"},
                                     {"\u2029", "\\u2029"}}) {
    quoted = Replaced(quoted, raw, escaped);
  }
  return quoted;
}

}  // namespace alea
