#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "alea/selfplay/agents/analysis.h"

namespace alea {

// An agent with all that it points to.
struct Searcher {
  Searcher(std::shared_ptr<const Variant> its_variant, const AgentSpec& spec)
      : variant(std::move(its_variant)), agent(WithRequest(spec, request)) {}

  const std::shared_ptr<const Variant> variant;
  Request request;
  SoloAgent agent;
};

// Keeps agents from one call to the next, so that a game through the service has their tables and
// trees. Thread-safe.
class Sessions {
 public:
  explicit Sessions(size_t most) : most_(most) {}

  // Null if none is kept, or another call has it.
  std::unique_ptr<Searcher> Take(const std::string& key) {
    const std::lock_guard lock(mutex_);
    for (auto entry = kept_.begin(); entry != kept_.end(); ++entry) {
      if (entry->first != key) continue;
      std::unique_ptr<Searcher> searcher = std::move(entry->second);
      kept_.erase(entry);
      return searcher;
    }
    return nullptr;
  }

  // The one that has waited longest makes room.
  void Keep(std::string key, std::unique_ptr<Searcher> searcher) {
    const std::lock_guard lock(mutex_);
    kept_.emplace_front(std::move(key), std::move(searcher));
    if (kept_.size() > most_) kept_.pop_back();
  }

  size_t size() const {
    const std::lock_guard lock(mutex_);
    return kept_.size();
  }

 private:
  const size_t most_;
  mutable std::mutex mutex_;
  std::list<std::pair<std::string, std::unique_ptr<Searcher>>> kept_;
};

}  // namespace alea
