#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <nanobind/nanobind.h>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/tools/python/native/host.h"
#include "alea/tools/python/native/state.h"

namespace alea::python {

// An agent loaded for a game, with the Python functions that it may call.
class PythonAgent {
 public:
  // While it lives, the agent's players may run under `host`.
  class Engagement {
   public:
    Engagement(PythonAgent& agent, Host& host) : lease_(agent.is_busy_, "agent") {
      if (agent.uses_server_) NoteUseOfGrpc();
      agent.host_ = &host;
    }

   private:
    Lease lease_;
  };

  // `evaluator` is None, or a function for `NetOnPlanes`. `load_net` makes one for `NetOnLeaves`
  // from a model file's bytes and a device. Throws `InputError`.
  PythonAgent(GamePointer game, const std::string& text, uint64_t seed, nanobind::object evaluator,
              const nanobind::callable& load_net);
  PythonAgent(const PythonAgent&) = delete;
  PythonAgent& operator=(const PythonAgent&) = delete;

  const GamePointer& game() const { return game_; }
  const AgentSpec& spec() const { return spec_; }

  void Reseed(uint64_t seed);
  // It keeps its table or tree for as long as the states go on from each other.
  Decision Decide(const State& state);

 private:
  bool IsContinuedBy(const State& state) const;

  const GamePointer game_;
  nanobind::object function_;
  Host* host_ = nullptr;
  bool is_busy_ = false;
  bool uses_server_ = false;
  AgentSpec spec_;

  Rng rng_;
  std::optional<SoloAgent> player_;
  std::optional<State> last_;
};

}  // namespace alea::python
