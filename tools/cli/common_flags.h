#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/tools/cli/command.h"

namespace alea {
class AgentConfig;
struct AgentContext;
struct AgentSpec;
}  // namespace alea

namespace alea::cli {

// --game, --set, --seed, --threads and --json.
struct CommonFlags {
  std::optional<std::string> game;
  std::vector<std::string> overrides;
  uint64_t seed = 1;
  bool has_seed = false;
  int threads = 1;
  bool json = false;

  void Declare(Flags& flags);
  // For a command that takes its game from its input.
  void DeclareWithoutGame(Flags& flags);

  // Without --game, it is the game of the first model among `agents`, or else the default.
  std::shared_ptr<const Variant> LoadGame(const std::vector<std::string>& agents = {}) const;
};

// As `LoadGameOrStored`, and prints the variant's warnings.
std::shared_ptr<const Variant> LoadAnyGame(const std::string& game,
                                           const std::vector<std::string>& overrides);

// Gives agents access to servers, and to nets that need libtorch. `variant` must outlive it.
AgentContext ProgramContext(const Variant& variant);
// As `MakeAgent` and `ParseAgent`, in that context.
AgentSpec LoadAgent(const AgentConfig& config, const Variant& variant);
AgentSpec LoadAgent(const std::string& spec, const Variant& variant);

}  // namespace alea::cli
