#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <string>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/server/batcher.h"
#include "alea/service/server/caller.h"
#include "alea/service/server/game_catalog.h"
#include "alea/service/server/gate.h"
#include "alea/service/server/sessions.h"
#include "alea/service/server/watchdog.h"
#include "alea/v1/analysis_service.pb.h"

namespace alea {

// Runs the searches that clients ask for, within the server's limits. Its calls throw `InputError`,
// `Busy`, and `Unreachable` if the caller has gone. Thread-safe.
class Analyst {
 public:
  using Report = std::function<void(const v1::Analysis&)>;

  // The references must outlive it.
  Analyst(const GameCatalog& games, const ModelRegistry& models, Batcher& batcher,
          const Limits& limits)
      : games_(games),
        models_(models),
        batcher_(batcher),
        limits_(limits),
        gate_("searches", limits.searches, limits.queued_searches),
        sessions_(limits.sessions) {}

  // `report` hears of progress on the calling thread, and may block without holding up the search.
  v1::Analysis Analyse(const v1::AnalyseRequest& request, const Caller& caller,
                       const Report& report = {});
  v1::ReviewResponse Review(const v1::ReviewRequest& request, const Caller& caller);

  // A stop makes the searches answer at once, and turns away those that wait.
  std::stop_source& cutoff() { return cutoff_; }
  const Gate& gate() const { return gate_; }
  const Sessions& sessions() const { return sessions_; }

 private:
  class Allowance;

  AgentConfig ConfigOf(const std::string& text, const Variant& variant) const;
  AgentSpec AgentFor(const std::string& text, const std::string& model_id, const Variant& variant,
                     const Caller& caller) const;

  const GameCatalog& games_;
  const ModelRegistry& models_;
  Batcher& batcher_;
  const Limits limits_;
  Gate gate_;
  Sessions sessions_;
  // Reading an agent takes a tenth as long as a short search, and clients send the same few.
  mutable std::mutex configs_mutex_;
  mutable std::map<std::string, AgentConfig> configs_;
  std::stop_source cutoff_;
  Watchdog watchdog_;
};

}  // namespace alea
