#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include <tbb/task_group.h>

#include "alea/service/learner/local_player.h"
#include "alea/service/server/server.h"
#include "alea/service/worker/worker.h"

namespace alea {

// The threads of `alea learn`. One leads: it trains, and plays when there is nothing to train on.
// The others play, and go back to TBB, where they help with the training steps, while the learner
// is behind.
//
// A net that needs batches is played by a worker in this process, through the server like any
// other.
class PlayerTeam {
 public:
  struct Options {
    const Variant& variant;
    const Recipe& recipe;
    const Lineup& lineup;
    int threads = 1;
    // False leaves all games to workers elsewhere.
    bool plays = true;
    Logger log;
  };

  // The references must outlive it.
  PlayerTeam(const Options& options, Learner& learner, Server& server, std::stop_source halt);

  // Runs `lead` on the caller's thread, then halts the others and waits for them. It passes on the
  // first exception of any.
  void Run(const std::function<void()>& lead);

  // For the leader. The first sends idle threads to play, if there are games; the second is false
  // if there was none.
  void Recruit();
  bool PlayHere();

 private:
  struct Player {
    LocalPlayer local;
    Worker::ThreadState batched;
  };

  bool IsLearnerBehind() const;
  bool Play(Player& player, double longest_pause);
  void Guarded(const std::function<void()>& work);

  const Options options_;
  Learner& learner_;
  Server& server_;
  std::stop_source halt_;
  std::optional<Worker> worker_;
  // The first is the leader's.
  std::deque<Player> players_;
  tbb::task_group tasks_;

  std::mutex mutex_;
  std::vector<Player*> idle_;
  std::exception_ptr failure_;
};

}  // namespace alea
