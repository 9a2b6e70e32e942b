#include "alea/core/rules/toml_reader.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <toml11/parser.hpp>
#include <toml11/serializer.hpp>
#include <toml11/types.hpp>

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
// It recurses for lists and inline tables too.
constexpr int kMaxNesting = 16;

class Flattener {
 public:
  Flattener(std::string_view source, bool with_lines, std::filesystem::path folder)
      : source_(source), with_lines_(with_lines), folder_(std::move(folder)) {}

  void Add(const std::string& key, const toml::value& node, Settings& settings) {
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
  std::string Origin(const toml::value& node) const {
    return with_lines_ ? fmt::format("{}:{}", source_, node.location().first_line_number())
                       : source_;
  }

  Setting ToSetting(const std::string& key, const toml::value& node) {
    Setting setting{.origin = Origin(node), .folder = folder_};
    if (++values_ > kMaxValues) {
      throw InputError("{}: over the limit of {} values", setting.origin, WithCommas(kMaxValues));
    }
    if (node.is_array()) {
      setting.is_list = true;
      for (const toml::value& item : node.as_array()) setting.items.push_back(ToSetting(key, item));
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

// Refuses brackets and braces that nest too deep, outside strings and comments.
void CheckNesting(std::string_view toml, std::string_view source) {
  int depth = 0;
  for (size_t at = 0; at < toml.size(); ++at) {
    const char letter = toml[at];
    if (letter == '#') {
      at = std::min(toml.find('\n', at), toml.size());
    } else if (letter == '"' || letter == '\'') {
      const std::string quotes(toml.substr(at, 3) == std::string(3, letter) ? 3 : 1, letter);
      for (at += quotes.size(); at < toml.size() && !toml.substr(at).starts_with(quotes); ++at) {
        if (letter == '"' && toml[at] == '\\') ++at;
      }
      while (quotes.size() == 3 && at + 1 < toml.size() && toml[at + 1] == letter) ++at;
    } else if (letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    } else if ((letter == '[' || letter == '{') && ++depth > kMaxNesting) {
      throw InputError("{}:{}: lists are nested deeper than the limit of {}", source,
                       std::ranges::count(toml.substr(0, at), '\n') + 1, kMaxNesting);
    }
  }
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
  CheckNesting(toml, source);
}

}  // namespace

Settings ParseToml(std::string_view toml, std::string_view source,
                   const std::filesystem::path& folder) {
  CheckSize(toml, source);
  const auto parsed = toml::try_parse_str(std::string(toml));
  if (parsed.is_err()) {
    const toml::error_info& error = parsed.as_err().front();
    throw InputError("{}:{}: not valid TOML (text and fractions need quotes): {}", source,
                     error.locations().front().first.first_line_number(), error.title());
  }
  Settings settings;
  Flattener(source, true, folder).Add("", parsed.as_ok(), settings);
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
  if (const auto parsed = toml::try_parse_str("value = " + value); parsed.is_ok()) {
    if (parsed.as_ok().size() > 1) throw InputError("{} takes one key at a time", flag);
    Flattener(flag, false, {}).Add(key, parsed.as_ok().at("value"), settings);
  } else {
    settings.Set(key, {.text = value, .origin = std::string(flag)});
  }
  return settings;
}

std::string TomlString(std::string_view text) { return toml::format(toml::value(AsUtf8(text))); }

}  // namespace alea
