#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace alea::uci {

// The options whose change means loading the engine again. One that is not set leaves the choice to
// the command line, or to the agent's own keys.
struct EngineOptions {
  std::optional<std::string> game;
  // One of `variant_file` if that is set, and otherwise a built-in one. `game` wins over it.
  std::optional<std::string> variant;
  std::optional<std::string> variant_file;
  std::optional<std::string> agent;
  std::optional<int> hash_mb;
  std::optional<int> threads;

  bool operator==(const EngineOptions&) const = default;
};

struct Options {
  EngineOptions engine;
  int lines = 1;
  int overhead_ms = 10;
  // The other side may send `go ponder`, and so wants to hear which reply to expect.
  bool ponder = false;
  bool chess960 = false;
  bool show_wdl = false;
  // "Clear Hash" was pressed since the last search.
  bool clear_hash = false;

  // Throws `InputError`, with nothing changed.
  void Set(std::string_view name, std::string_view value);
};

// The `option` lines, for an agent that starts with this memory and these threads.
std::vector<std::string> DeclareOptions(int hash_mb, int threads);

}  // namespace alea::uci
