#include "alea/tools/cli/program.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <map>
#include <new>
#include <type_traits>

#include <CLI/CLI.hpp>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/core/util/version.h"
#include "alea/service/client/remote_agent.h"
#include "alea/tools/cli/command.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

// CLI11 alone would let "nan" pass a range, and read "010" as octal.
template <typename T>
void SetNumber(const Flag& flag, const std::string& name, const std::string& text, T& target) {
  const std::optional<T> number = ParseNumber<T>(text);
  const auto value = static_cast<double>(number.value_or(0));
  const bool in_range = !flag.range || (value >= flag.range->first && value <= flag.range->second);
  if (!number || !in_range) {
    const std::string range =
        flag.range ? fmt::format(" from {} to {}", flag.range->first, flag.range->second)
        : std::is_unsigned_v<T> ? " that is not negative"
                                : "";
    throw InputError("{} must be a {}number{}, not {}", name, std::is_integral_v<T> ? "whole " : "",
                     range, Quoted(text));
  }
  target = *number;
}

template <typename T>
void SetValue(const Flag& flag, const std::string& name, const std::string& text, T& target) {
  if constexpr (std::is_arithmetic_v<T>) {
    SetNumber(flag, name, text, target);
  } else if constexpr (std::is_same_v<T, std::string>) {
    target = flag.choices.empty() ? text : Lower(text);
    if (!flag.choices.empty() && std::ranges::count(flag.choices, target) == 0) {
      const std::vector<std::string_view> names(flag.choices.begin(), flag.choices.end());
      throw InputError("{}: {}", name, UnknownName("value", text, names));
    }
  } else {
    SetValue(flag, name, text, target.emplace());
  }
}

template <typename T>
CLI::Option* AddOption(CLI::App& app, const Flag& flag, const std::string& name, T& target) {
  if constexpr (std::is_same_v<T, bool>) {
    return app.add_flag(name, target, flag.help);
  } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
    return app.add_option(name, target, flag.help)->allow_extra_args(!name.starts_with('-'));
  } else {
    CLI::Option* option = app.add_option_function<std::string>(
        name,
        [flag, name, &target](const std::string& text) { SetValue(flag, name, text, target); },
        flag.help);
    if constexpr (fmt::is_formattable<T>::value) {
      if (!flag.required) option->default_str(fmt::format("{}", target));
    }
    return option;
  }
}

// An unset variable leaves an empty word or, without quotes, lets the next flag take its place.
void RefuseNoPath(std::string_view name, const std::string& value, bool may_be_empty) {
  if (value.empty() && !may_be_empty)
    throw InputError("{} cannot be empty; is a variable unset?", name);
  if (value.starts_with("--")) {
    throw InputError("{} lacks its value before {}; a path like that needs ./ in front", name,
                     Quoted(value));
  }
}

void AddFlag(CLI::App& app, const Flag& flag) {
  const std::vector<std::string_view> words = Words(flag.usage);
  CLI::Option* option =
      std::visit([&](auto* target) { return AddOption(app, flag, std::string(words[0]), *target); },
                 flag.target);
  option->type_name(words.size() > 1 ? std::string(words[1]) : "")->required(flag.required);
  if (flag.TakesPath()) {
    option->each([name = std::string(flag.Name()), may_be_empty = flag.may_be_empty](
                     const std::string& value) { RefuseNoPath(name, value, may_be_empty); });
  }
  if (flag.given != nullptr) option->each([given = flag.given](const auto&) { *given = true; });
  for (const std::string& other : flag.excludes) option->excludes(other);
}

// CLI11 reports a missing flag before a mistyped one, and suggests nothing.
void RefuseUnknownWords(const CLI::App& app) {
  for (const CLI::App* inner : app.get_subcommands()) RefuseUnknownWords(*inner);
  const std::vector<std::string> unknown = app.remaining();
  if (unknown.empty() || unknown.front() == "--") return;
  const bool is_flag = unknown.front().starts_with("-");
  std::vector<std::string> known;
  if (is_flag) {
    for (const CLI::Option* option : app.get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  } else {
    for (const CLI::App* inner : app.get_subcommands({})) known.push_back(inner->get_name());
  }
  const std::vector<std::string_view> names(known.begin(), known.end());
  const char* what = is_flag ? "flag" : names.empty() ? "argument" : "command";
  throw InputError("{}", UnknownName(what, unknown.front(), names));
}

int Run(int argc, char** argv) {
  CLI::App app("Self-play for chess-like games with chance. Start with `alea demo`.",
               std::string(ProgramName()));
  app.set_version_flag("--version", fmt::format("alea {}", Version()));
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);

  std::ranges::sort(Commands(), {}, &CommandInfo::name);
  std::map<CLI::App*, std::unique_ptr<Command>> commands;
  for (const CommandInfo& info : Commands()) {
    const std::vector<std::string_view> path = Words(info.name);
    CLI::App* parent = path.size() > 1 ? app.get_subcommand(std::string(path[0])) : &app;
    CLI::App* own = parent->add_subcommand(std::string(path.back()), info.summary);
    own->require_subcommand(info.make ? 0 : 1);
    if (!info.make) continue;
    own->footer("Examples:\n" + info.examples);
    Flags flags;
    (commands[own] = info.make())->Declare(flags);
    for (const Flag& flag : flags.all()) AddFlag(*own, flag);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    RefuseUnknownWords(app);
    if (app.get_subcommands().empty()) std::fputs(app.help().c_str(), stderr);
    throw InputError("{} (see --help)", error.what());
  }
  const auto chosen =
      std::ranges::find_if(commands, [](auto& pair) { return pair.first->parsed(); });
  return chosen->second->Run();
}

volatile std::sig_atomic_t pipe_closed = 0;

int Report(const char* problem, int status) {
  std::fflush(stdout);
  // A reader that has had enough, as `head` does, needs no message.
  if (pipe_closed != 0 && std::ferror(stdout) != 0) return status;
  std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, problem);
  return status;
}

}  // namespace

std::string_view ProgramName() { return program_invocation_short_name; }

int Main(int argc, char** argv) {
  // Past a limit on a file's size, a write should fail as it does on a full disk, and not kill us.
  std::signal(SIGXFSZ, SIG_IGN);
  // So should a write to a closed pipe, or work would go unsaved. Children inherit no handler.
  std::signal(SIGPIPE, [](int) { pipe_closed = 1; });
  RegisterRemoteAgent();
  try {
    const int status = Run(argc, argv);
    FlushOutput();
    return status;
  } catch (const InputError& error) {
    return Report(error.what(), kExitBadInput);
  } catch (const std::bad_alloc&) {
    return Report("out of memory", kExitFailure);
  } catch (const std::exception& error) {
    return Report(error.what(), kExitFailure);
  }
}

}  // namespace alea::cli
