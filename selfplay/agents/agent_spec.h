#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "alea/core/eval/batch_evaluator.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/core/game/variant.h"
#include "alea/core/search/agent.h"
#include "alea/selfplay/agents/agent_config.h"

namespace alea {

struct EngineLog;

// A model on a server.
class RemoteModel : public BatchEvaluator {
 public:
  virtual const ModelInfo& info() const = 0;
  // For a search that cannot wait for batches.
  virtual std::shared_ptr<const SparseNet> Download() const = 0;
};

// What a spec can draw on besides files.
struct AgentContext {
  // Serves `eval=grpc://HOST:PORT`.
  std::function<std::shared_ptr<const RemoteModel>(std::string_view address)> connect;
  // Evaluates for a spec that has no `eval`, in place of the game's own evaluator.
  std::shared_ptr<const Net> default_net;
  // Hears, from any thread, of trouble that does not end the work, such as an engine's crash.
  std::function<void(std::string_view message)> warn;
  // Makes a net of a model of any architecture. Without it, only a sparse one will do.
  std::function<std::shared_ptr<const Net>(const Model& model, std::string_view device)> load_net;
};

// An agent loaded for one game, from which any number of players can be made. It must not outlive
// its variant.
struct AgentSpec {
  std::string text;
  std::string model_id;
  // If set, the agents pause for this evaluator, and `make` needs a queue to it.
  std::shared_ptr<const BatchEvaluator> batch_evaluator;
  // Thread-safe.
  std::function<std::unique_ptr<Agent>(LeafQueue* queue)> make;
  // Set for a `uci` agent.
  std::shared_ptr<const EngineLog> engine_log;
  // What values its positions, for people: "classic", or a `NetName`. Empty if nothing of ours
  // does.
  std::string evaluator;
  AgentConfig config;
  // For a search in this process: its net, if it has one, and "minimax" or "mcts".
  std::shared_ptr<const Net> net;
  std::string search;
  // As in `SearchConfig`.
  bool whole_run = false;

  // The text, followed by the search and the evaluator unless the text names them.
  std::string Title() const;
};

inline std::string NetName(const std::string& model_id) { return "net " + model_id; }

// Throws `InputError`.
AgentSpec MakeAgent(const AgentConfig& config, const Variant& variant,
                    const AgentContext& context = {});

// Reads "KIND[:key=value,...]". Throws `InputError`.
AgentSpec ParseAgent(std::string_view text, const Variant& variant,
                     const AgentContext& context = {});

// For a caller that must choose the game by its agents: see `SearchAgentConfig::ModelPath`.
std::optional<std::filesystem::path> ModelPathOf(std::string_view text, const Variant& variant);

// An agent together with its queue, for a caller that has one position at a time.
class SoloAgent {
 public:
  explicit SoloAgent(const AgentSpec& spec);

  void NewGame() { agent_->NewGame(); }
  void Recall(const Position& start, std::string_view steps) { agent_->Recall(start, steps); }
  void Decide(const Turn& turn, Decision& decision);

 private:
  std::shared_ptr<const BatchEvaluator> evaluator_;
  std::unique_ptr<LeafQueue> queue_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace alea
