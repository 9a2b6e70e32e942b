#include "alea/tools/cli/suggestions.h"

#include <algorithm>
#include <memory>
#include <span>
#include <variant>

#include <fmt/format.h>

#include "alea/core/rules/family.h"
#include "alea/tools/cli/command.h"

namespace alea::cli {
namespace {

// The last is the one being typed, and may be empty.
std::vector<std::string> ShellWords(std::string_view line) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '\\' && quote != '\'') {
      ++i;
      if (i < line.size() && line[i] != '\n') words.back() += line[i];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (quote != 0 || c != ' ') {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

class Suggester {
 public:
  // `words` follow the program's name.
  Suggestions Suggest(std::span<const std::string> words) {
    typed_ = words.back();
    words = words.first(words.size() - 1);
    std::string group;
    for (; !words.empty(); words = words.subspan(1)) {
      const auto info = std::ranges::find(Commands(), group + words.front(), &CommandInfo::name);
      if (info == Commands().end()) return {};
      if (info->make) {
        OfferArguments(*info->make(), words.subspan(1));
        return found_;
      }
      group = info->name + ' ';
    }
    OfferCommands(group);
    return found_;
  }

 private:
  void Offer(std::string_view text, std::string_view help = "") {
    if (text.starts_with(typed_)) found_.words.push_back({std::string(text), std::string(help)});
  }

  void OfferCommands(const std::string& group) {
    for (const CommandInfo& info : Commands()) {
      if (info.name.starts_with(group) && info.name.find(' ', group.size()) == std::string::npos) {
        Offer(info.name.substr(group.size()), info.summary);
      }
    }
    if (!typed_.starts_with('-')) return;
    Offer("--help");
    if (group.empty()) Offer("--version");
  }

  void OfferArguments(Command& command, std::span<const std::string> earlier) {
    Flags flags;
    command.Declare(flags);
    const auto with_value = [&](std::string_view name) -> const Flag* {
      const auto flag = std::ranges::find(flags.all(), name, &Flag::Name);
      const bool found = flag != flags.all().end() && !flag->IsPositional();
      return found && !std::holds_alternative<bool*>(flag->target) ? &*flag : nullptr;
    };
    const Flag* waiting = nullptr;
    int positionals = 0;
    for (const std::string& word : earlier) {
      if (waiting == nullptr && (word == "-" || !word.starts_with('-'))) ++positionals;
      waiting = waiting == nullptr ? with_value(word) : nullptr;
    }
    if (const size_t equals = typed_.find('='); waiting == nullptr && equals != std::string::npos) {
      waiting = with_value(typed_.substr(0, equals));
      if (waiting != nullptr) typed_.remove_prefix(equals + 1);
    }
    if (waiting == nullptr && !typed_.starts_with('-')) waiting = Positional(flags, positionals);
    if (waiting != nullptr) return OfferValues(*waiting);
    for (const Flag& flag : flags.all()) {
      if (!flag.IsPositional()) Offer(flag.Name(), flag.help);
    }
    Offer("--help");
  }

  // Null if the command takes no more.
  static const Flag* Positional(const Flags& flags, int place) {
    for (const Flag& flag : flags.all()) {
      const bool takes_rest = std::holds_alternative<std::vector<std::string>*>(flag.target);
      if (flag.IsPositional() && (takes_rest || place-- == 0)) return &flag;
    }
    return nullptr;
  }

  void OfferValues(const Flag& flag) {
    for (const std::string& choice : flag.choices) Offer(choice);
    if (flag.Kind() == "GAME") OfferGames();
    // As after an agent's `eval=`, or `setup.file=`.
    const bool is_key = typed_.find('=') != std::string::npos;
    found_.files = is_key || flag.TakesPath();
  }

  // Pairs come only after the plus, as they would bury the halves.
  void OfferGames() {
    Offer("chess");
    for (const std::string_view combat : kCombatNames) Offer(combat);
    for (const Family& family : Families()) {
      const auto offer = [&](std::string_view name, std::string_view summary) {
        Offer(name, summary);
        if (typed_.find('+') == std::string::npos) return;
        for (const CombatRule combat : family.combats) {
          Offer(fmt::format("{}+{}", name, kCombatNames[static_cast<int>(combat)]));
        }
      };
      for (const Family::Setup& setup : family.setups) offer(setup.name, setup.summary);
      for (const Family::Preset& preset : family.presets) offer(preset.name, preset.summary);
    }
  }

  std::string_view typed_;
  Suggestions found_;
};

}  // namespace

Suggestions Suggest(std::string_view line) {
  const std::vector<std::string> words = ShellWords(line);
  return words.size() < 2 ? Suggestions() : Suggester().Suggest(std::span(words).subspan(1));
}

}  // namespace alea::cli
