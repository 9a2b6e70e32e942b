#pragma once

#include <functional>
#include <stop_token>

#include "alea/selfplay/agents/agent_spec.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/server/batcher.h"
#include "alea/service/server/caller.h"
#include "alea/service/server/game_catalog.h"
#include "alea/service/server/gate.h"
#include "alea/v1/analysis_service.pb.h"

namespace alea {

// Runs the searches that clients ask for, within the server's limits. Thread-safe.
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
        gate_("searches", limits.searches, limits.queued_searches) {}

  // `report` hears of progress on the calling thread, and may block without holding up the search.
  // Throws `InputError`, `Busy`, and `Unreachable` if the caller has gone.
  v1::Analysis Analyse(const v1::AnalyseRequest& request, const Caller& caller,
                       const Report& report = {});

  // A stop makes the searches answer at once, and turns away those that wait.
  std::stop_source& cutoff() { return cutoff_; }
  const Gate& gate() const { return gate_; }

 private:
  AgentSpec AgentFor(const v1::AnalyseRequest& request, const Variant& variant,
                     const Caller& caller) const;

  const GameCatalog& games_;
  const ModelRegistry& models_;
  Batcher& batcher_;
  const Limits limits_;
  Gate gate_;
  std::stop_source cutoff_;
};

}  // namespace alea
