#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/agents/child_process.h"
#include "alea/selfplay/agents/uci_option.h"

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
  UciEngine(const UciEngine&) = delete;
  UciEngine& operator=(const UciEngine&) = delete;
  // Gives the engine a moment to quit by itself, since it may have files to write.
  ~UciEngine();

  // Learns the engine's options, and sets those of the configuration in the order that it lists
  // them. Throws `InputError` if it lists too many, or does not take an option or its value.
  bool Greet(const std::stop_token& stop);
  bool NewGame(const std::stop_token& stop);
  // `position` is what follows "position". The move is empty if the engine named none.
  std::optional<std::string> BestMove(std::string_view position, const std::stop_token& stop);

  const std::vector<UciOption>& options() const { return options_; }
  // Tells a crash from a hang.
  bool ended() const { return process_.ended(); }
  // The last line that was not the answer to a request. It often gives the reason for a crash.
  const std::string& last_remark() const { return last_remark_; }

 private:
  // Sends `request`, and returns the first line whose first word is `word`.
  std::optional<std::string> Ask(std::string_view request, std::string_view word, double seconds,
                                 const std::stop_token& stop);
  void AddOption(UciOption option);
  void SetOptions();

  const EngineConfig& config_;
  ChildProcess process_;
  std::vector<UciOption> options_;
  size_t option_bytes_ = 0;
  std::string last_remark_;
};

}  // namespace alea
