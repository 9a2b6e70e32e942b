#pragma once

#include <functional>
#include <string>

#include "alea/core/util/stopwatch.h"

namespace alea::cli {

// Progress on standard error: a bar on a terminal, and a plain line now and then elsewhere. Quick
// work shows nothing. For one thread at a time.
class Progress {
 public:
  explicit Progress(std::string label);
  ~Progress();

  // `done` is from 0 to 1, or negative for work without an end. `detail` is called only when
  // something will be shown.
  void Update(double done, const std::function<std::string()>& detail);
  // Takes the bar off the screen, to make way for other output.
  void Clear();

 private:
  std::string label_;
  bool on_terminal_;
  bool showing_ = false;
  Stopwatch since_shown_;
};

}  // namespace alea::cli
