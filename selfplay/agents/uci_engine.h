#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/agents/child_process.h"

namespace alea {

struct EngineConfig {
  std::vector<std::string> command;
  // Values, by their name in lower case.
  std::map<std::string, std::string> options;
  // What follows "go".
  std::string limits;
  // How long an answer may take.
  double seconds = 0;
};

// Our side of the UCI protocol. After a call has failed, the engine is of no more use.
class UciEngine {
 public:
  // `config` must outlive the engine. Throws `InputError` if the program cannot be started.
  explicit UciEngine(const EngineConfig& config) : config_(config), process_(config.command) {}

  // Learns the engine's options, and sets those of the configuration that it has. Throws
  // `InputError` if it lists too many.
  bool Greet(const std::stop_token& stop);
  bool NewGame(const std::stop_token& stop);
  // `position` is what follows "position". The move is empty if the engine named none.
  std::optional<std::string> BestMove(std::string_view position, const std::stop_token& stop);

  // The engine's own spelling of each option, by its name in lower case.
  const std::map<std::string, std::string>& options() const { return options_; }
  // Tells a crash from a hang.
  bool ended() const { return process_.ended(); }

 private:
  // Sends `request`, and returns the first line that starts with `word`.
  std::optional<std::string> Ask(std::string_view request, std::string_view word, double seconds,
                                 const std::stop_token& stop);
  void AddOption(std::string_view description);

  const EngineConfig& config_;
  ChildProcess process_;
  std::map<std::string, std::string> options_;
  size_t option_bytes_ = 0;
};

}  // namespace alea
