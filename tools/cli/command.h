#pragma once

// Commands declare their flags as data, so that only program.cc compiles the argument parser.

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace alea::cli {

struct Flag {
  using Target = std::variant<bool*, int*, int64_t*, uint64_t*, double*, std::string*,
                              std::vector<std::string>*, std::optional<int64_t>*,
                              std::optional<double>*, std::optional<std::string>*>;

  // "--games N", with the word that stands for its value, or "PATH" for a positional argument.
  // Shells complete a GAME with its names, and that, a FILE, DIR, MODEL or PATH with files.
  std::string usage;
  // Holds the default, and gets the value.
  Target target;
  std::string help;
  bool required = false;
  // For a path, where "" has a meaning.
  bool may_be_empty = false;
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> choices;
  std::vector<std::string> excludes;
  // If not null, it is set when the flag is given.
  bool* given = nullptr;

  // "--games", or "PATH".
  std::string_view Name() const { return std::string_view(usage).substr(0, usage.find(' ')); }
  // "N", or "PATH".
  std::string_view Kind() const { return std::string_view(usage).substr(usage.rfind(' ') + 1); }
  bool TakesPath() const {
    const std::string_view kind = Kind();
    return kind == "DIR" || kind == "FILE" || kind == "GAME" || kind == "MODEL" || kind == "PATH";
  }
  bool IsPositional() const { return !usage.starts_with('-'); }

  Flag& Required() {
    required = true;
    return *this;
  }
  Flag& Range(double min, double max) {
    range = {min, max};
    return *this;
  }
  Flag& OneOf(std::vector<std::string> names) {
    choices = std::move(names);
    return *this;
  }
  // Names a flag that was declared earlier.
  Flag& Excludes(std::string name) {
    excludes.push_back(std::move(name));
    return *this;
  }
};

class Flags {
 public:
  template <typename T>
  Flag& Add(std::string usage, T& target, std::string help) {
    return flags_.emplace_back(Flag{std::move(usage), &target, std::move(help)});
  }

  const std::deque<Flag>& all() const { return flags_; }

 private:
  std::deque<Flag> flags_;
};

inline constexpr int kExitOk = 0;
// Also for work that was interrupted before its end.
inline constexpr int kExitFailure = 1;
inline constexpr int kExitBadInput = 2;

class Command {
 public:
  virtual ~Command() = default;

  virtual void Declare(Flags& flags) = 0;
  // Returns the exit status. An `InputError` becomes 2, and any other exception 1.
  virtual int Run() = 0;
};

struct CommandInfo {
  // "perft", or "records stats" for a command within a group.
  std::string name;
  std::string summary;
  // Shown at the end of its help.
  std::string examples;
  // Null for a group.
  std::function<std::unique_ptr<Command>()> make;
};

inline std::vector<CommandInfo>& Commands() {
  static std::vector<CommandInfo> commands;
  return commands;
}

// A command's file ends with `const bool NAME_registered = Register<ItsClass>(...)`.
template <typename C>
bool Register(std::string name, std::string summary, std::string examples) {
  Commands().push_back({std::move(name), std::move(summary), std::move(examples),
                        [] { return std::make_unique<C>(); }});
  return true;
}

inline bool RegisterGroup(std::string name, std::string summary) {
  Commands().push_back({std::move(name), std::move(summary)});
  return true;
}

}  // namespace alea::cli
