#include "alea/tools/uci/options.h"

#include <fmt/format.h>

#include "alea/core/util/error.h"
#include "alea/selfplay/agents/uci_option.h"
#include "alea/tools/uci/messages.h"

namespace alea::uci {

std::vector<std::string> DeclareOptions(int hash_mb, int threads) {
  const Options defaults;
  return {
      fmt::format("option name Threads type spin default {} min 1 max 256", threads),
      fmt::format("option name Hash type spin default {} min 1 max 65536", hash_mb),
      "option name Clear Hash type button",
      "option name Ponder type check default false",
      fmt::format("option name MultiPV type spin default {} min 1 max 256", defaults.lines),
      fmt::format("option name Move Overhead type spin default {} min 0 max 5000",
                  defaults.overhead_ms),
      "option name UCI_Chess960 type check default false",
      "option name UCI_ShowWDL type check default false",
      // lichess-bot sets it by default, and refuses an engine that does not list it.
      "option name SyzygyPath type string default <empty>",
      "option name Game type string default <empty>",
      "option name Agent type string default <empty>",
  };
}

void Options::Set(std::string_view name, std::string_view value) {
  std::vector<UciOption> declared;
  for (const std::string& line : DeclareOptions(1, 1)) declared.push_back(*UciOption::Parse(line));
  const UciOption& option = UciOptionNamed(declared, name);
  const std::string text = option.Checked(value);
  const auto given = text.empty() || text == "<empty>" ? std::nullopt : std::optional(text);

  if (option.name == "Threads") engine.threads = std::stoi(text);
  if (option.name == "Hash") engine.hash_mb = std::stoi(text);
  if (option.name == "Clear Hash") clear_hash = true;
  if (option.name == "Ponder") ponder = text == "true";
  if (option.name == "MultiPV") lines = std::stoi(text);
  if (option.name == "Move Overhead") overhead_ms = std::stoi(text);
  if (option.name == "UCI_Chess960") chess960 = text == "true";
  if (option.name == "UCI_ShowWDL") show_wdl = text == "true";
  if (option.name == "SyzygyPath" && given) SendNote("Alea reads no Syzygy tables");
  if (option.name == "Agent") engine.agent = given;
  if (option.name == "Game") {
    if (text == "-") throw InputError("Game cannot be read from standard input; name a file");
    engine.game = given;
  }
}

}  // namespace alea::uci
