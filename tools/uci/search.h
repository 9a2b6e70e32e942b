#pragma once

#include <atomic>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "alea/core/game/variant.h"
#include "alea/tools/uci/engine.h"
#include "alea/tools/uci/go.h"
#include "alea/tools/uci/options.h"

namespace alea::uci {

// One `go`. It runs on a thread of its own, and always ends by sending one `bestmove`.
class Search {
 public:
  // Nothing else may ask `engine` to decide until this is destroyed.
  Search(Engine& engine, std::unique_ptr<Position> position, Go go, Options options);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() { Stop(); }

  // Has the move sent as soon as possible.
  void Stop();
  // Starts the clock of a search that ponders.
  void PonderHit();
  // Returns once the move is sent. A search that only a command could end is stopped first.
  void Finish();

  bool running() const { return running_; }

 private:
  // What follows "bestmove".
  std::string Think();

  Engine& engine_;
  const std::unique_ptr<Position> position_;
  const Go go_;
  const Options options_;

  std::stop_source stop_;
  // Requested once the move may be sent.
  std::stop_source release_;
  std::atomic<bool> running_ = true;
  // Runs from `ponderhit`.
  std::jthread timer_;
  std::jthread thread_;
};

}  // namespace alea::uci
