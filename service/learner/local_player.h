#pragma once

#include <stop_token>

#include "alea/service/learner/learner.h"
#include "alea/service/worker/work_reader.h"

namespace alea {

// One of the learner's own threads, playing with a sparse net. It takes its models straight from
// the learner, and replays and stores its games itself.
class LocalPlayer {
 public:
  // The references must outlive it.
  LocalPlayer(const Variant& variant, const Lineup& lineup, Learner& learner)
      : variant_(variant), lineup_(lineup), learner_(learner), pool_(variant, 1) {}

  // Returns the game's length, or 0 if there is none to play now. After `stop` it plays no more.
  int PlayOne(const std::stop_token& stop);

 private:
  const Variant& variant_;
  const Lineup& lineup_;
  Learner& learner_;
  WorkReader reader_;
  GamePool pool_;
};

}  // namespace alea
