#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "alea/tools/cli/command.h"

namespace alea::cli {

// Another command's flags, taken as they are typed, to be handed on to it.
class ForwardedFlags {
 public:
  // Declares those of `command`'s flags whose names pass `wanted`.
  void Declare(Flags& flags, const std::string& command,
               const std::function<bool(std::string_view name)>& wanted) {
    const auto owner = std::ranges::find(Commands(), command, &CommandInfo::name)->make();
    Flags theirs;
    owner->Declare(theirs);
    for (const Flag& flag : theirs.all()) {
      const std::string name(flag.Name());
      if (!wanted(name)) continue;
      Value& value = values_[name];
      Flag& ours = std::holds_alternative<bool*>(flag.target)
                       ? flags.Add(flag.usage, value.set, flag.help)
                   : std::holds_alternative<std::vector<std::string>*>(flag.target)
                       ? flags.Add(flag.usage, value.many, flag.help)
                       : flags.Add(flag.usage, value.one, flag.help);
      ours.required = flag.required;
      ours.choices = flag.choices;
    }
  }

  // The value of a declared flag that takes one.
  std::optional<std::string>& operator[](const std::string& name) { return values_.at(name).one; }

  // The values of one that may be repeated.
  const std::vector<std::string>& All(const std::string& name) const {
    return values_.at(name).many;
  }

  void AppendTo(std::vector<std::string>& arguments) const {
    for (const auto& [name, value] : values_) {
      if (value.set) arguments.push_back(name);
      if (value.one) arguments.insert(arguments.end(), {name, *value.one});
      for (const std::string& text : value.many) arguments.insert(arguments.end(), {name, text});
    }
  }

 private:
  struct Value {
    bool set = false;
    std::optional<std::string> one;
    std::vector<std::string> many;
  };

  std::map<std::string, Value> values_;
};

}  // namespace alea::cli
