#include "alea/tools/uci/options.h"

#include <fmt/format.h>

#include "alea/core/rules/family.h"
#include "alea/core/util/error.h"
#include "alea/selfplay/agents/uci_option.h"
#include "alea/tools/uci/messages.h"

namespace alea::uci {

std::vector<std::string> DeclareOptions(int hash_mb, int threads) {
  const Options defaults;
  std::string variants;
  for (const Family& family : Families()) {
    for (const Family::Preset& preset : family.presets) {
      variants += fmt::format(" var {}", preset.name);
      if (!preset.alias.empty() && preset.alias != preset.name)
        variants += fmt::format(" var {}", preset.alias);
    }
  }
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
      "option name VariantPath type string default <empty>",
      "option name UCI_Variant type combo default chess var chess" + variants,
      "option name Game type string default <empty>",
      "option name Agent type string default <empty>",
  };
}

void Options::Set(std::string_view name, std::string_view value) {
  std::vector<UciOption> declared;
  for (const std::string& line : DeclareOptions(1, 1)) declared.push_back(*UciOption::Parse(line));
  const UciOption& option = UciOptionNamed(declared, name);
  // A file may have any name.
  const bool is_from_file = option.name == "UCI_Variant" && engine.variant_file;
  const std::string text = is_from_file ? std::string(value) : option.Checked(value);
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
  if (option.name == "VariantPath") engine.variant_file = given;
  // A GUI sends the default too, which must not undo --game.
  if (option.name == "UCI_Variant") engine.variant = text == "chess" ? std::nullopt : given;
  if (option.name == "Agent") engine.agent = given;
  if (option.name == "Game") {
    if (text == "-") throw InputError("Game cannot be read from standard input; name a file");
    engine.game = given;
  }
}

}  // namespace alea::uci
