#include <algorithm>
#include <cctype>
#include <optional>
#include <string>

#include "alea/core/util/error.h"
#include "alea/tools/cli/command.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/program.h"
#include "alea/tools/cli/suggestions.h"

namespace alea::cli {
namespace {

// The scripts know no command or flag, and ask the program each time, so they outlast an upgrade.
// In each, PROGRAM stands for its name and FUNCTION for a name made from that.
constexpr std::string_view kBash = R"sh(FUNCTION() {
  local paths word
  COMPREPLY=()
  {
    read -r paths
    while read -r word _; do COMPREPLY+=("$word"); done
  } < <("${1/#\~/$HOME}" completion --line "${COMP_LINE:0:COMP_POINT}")
  if [[ $paths == files ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
  fi
}
complete -F FUNCTION PROGRAM
)sh";

constexpr std::string_view kZsh = R"sh(#compdef PROGRAM
FUNCTION() {
  local -a answer described
  local missed=1
  answer=("${(@f)$(${~words[1]} completion --line "${(j: :)words[1,CURRENT]}")}")
  described=(${answer[2,-1]/$'\t'/:})
  compset -P '*='
  _describe word described && missed=0
  [[ $answer[1] == files ]] && _files && missed=0
  return missed
}
compdef FUNCTION PROGRAM
# As a file in fpath, this is read by the first completion, which it must also answer.
[[ -z $CURRENT ]] || FUNCTION
)sh";

constexpr std::string_view kFish = R"sh(function FUNCTION_ask
    set -l program (string replace -r '^~' $HOME -- (commandline -opc)[1])
    $program completion --line (commandline -pc | string collect)
end
function FUNCTION
    set -l flag (string match -r -- '^--[^=]*=' (commandline -ct))
    string join \n -- "$flag"(FUNCTION_ask)[2..]
end
complete -c PROGRAM -f -a '(FUNCTION)'
complete -c PROGRAM -F -n 'contains -- files (FUNCTION_ask)[1]'
)sh";

std::string Script(std::string_view text) {
  const std::string program(ProgramName());
  std::string function = "_complete_" + program;
  std::ranges::replace_if(function, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  std::string script(text);
  const auto replace = [&](std::string_view mark, const std::string& with) {
    for (size_t at = 0; (at = script.find(mark, at)) != std::string::npos; at += with.size()) {
      script.replace(at, mark.size(), with);
    }
  };
  replace("FUNCTION", function);
  replace("PROGRAM", ShellWord(program));
  return script;
}

class CompletionCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("SHELL", shell_, "bash, zsh or fish").OneOf({"bash", "zsh", "fish"});
    flags
        .Add("--line TEXT", line_,
             "For the scripts: prints `files` or `words`, then each word that may end this "
             "command line, with its help after a tab")
        .Excludes("SHELL");
  }

  int Run() override {
    if (shell_) {
      WriteOutput(Script(shell_ == "bash" ? kBash : shell_ == "zsh" ? kZsh : kFish));
      return kExitOk;
    }
    if (!line_) throw InputError("name a shell: bash, zsh or fish");
    const Suggestions suggestions = Suggest(*line_);
    WriteOutput(suggestions.files ? "files\n" : "words\n");
    for (const auto& [text, help] : suggestions.words) {
      PrintText("{}{}{}\n", text, help.empty() ? "" : "\t", help);
    }
    return kExitOk;
  }

 private:
  std::optional<std::string> shell_;
  std::optional<std::string> line_;
};

const bool completion_registered = Register<CompletionCommand>(
    "completion", "Prints a script that lets a shell complete commands, flags, games and files",
    "  source <(alea completion bash)   # in ~/.bashrc\n"
    "  source <(alea completion zsh)    # in ~/.zshrc, after compinit\n"
    "  alea completion fish | source    # in ~/.config/fish/config.fish");

}  // namespace
}  // namespace alea::cli
