#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "alea/core/game/variant.h"
#include "alea/core/rules/settings.h"

namespace alea {

class AgentConfig;
struct AgentContext;
struct AgentSpec;
struct SearchAgentConfig;

// What one kind of agent can be told, with its types. Immutable.
class AgentOptions {
 public:
  // A server that the agent calls, and the model that it asks for there, if it names one.
  struct Server {
    std::string address;
    std::string model_id;
  };

  virtual ~AgentOptions() = default;

  // Loads what the agent needs. Throws `InputError`.
  virtual AgentSpec Make(const Variant& variant, const AgentContext& context) const = 0;
  // Whether its decisions carry values.
  virtual bool Searches() const { return false; }
  virtual std::optional<Server> RemoteServer() const { return std::nullopt; }
  // The same agent with `factor` times the simulations, nodes or time. Nothing if it has no such
  // budget.
  virtual std::optional<AgentConfig> WithScaledBudget(double factor) const;
};

struct AgentKind {
  std::string_view name;
  // Reads the keys that it knows, and opens nothing. Any other is then refused.
  std::shared_ptr<const AgentOptions> (*read)(Settings& keys);
};

// Adds a kind beside `random`, `best`, `minimax`, `mcts` and `uci`. Call it before any thread
// parses.
void RegisterAgentKind(AgentKind kind);

// An agent as the user described it, for no game in particular. `MakeAgent` loads it for one.
class AgentConfig {
 public:
  AgentConfig() = default;
  explicit AgentConfig(const SearchAgentConfig& search);

  // Reads "KIND[:key=value,...]". Throws `InputError`.
  static AgentConfig Parse(std::string_view text);

  // For people and records: as it was typed, or else as it could have been.
  const std::string& Text() const { return text_; }
  const AgentOptions& options() const { return *options_; }
  // Null unless it is `best`, `minimax` or `mcts`.
  const SearchAgentConfig* Search() const;

 private:
  std::shared_ptr<const AgentOptions> options_;
  std::string text_;
};

}  // namespace alea
