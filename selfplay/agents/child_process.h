#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace alea {

// A program that is spoken to in lines. It has a process group of its own, so Ctrl-C reaches only
// us, and whatever it started ends with this object.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // Runs no shell. Throws `InputError` if the program cannot be started.
  explicit ChildProcess(std::vector<std::string> command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Never waits. A failure shows in the next `ReadLine`.
  void WriteLine(std::string_view line);
  // Nothing at the deadline, on `stop`, or once the program has ended. A line loses its middle if
  // it is longer than 64 KiB.
  std::optional<std::string> ReadLine(Deadline deadline, const std::stop_token& stop);

  bool ended() const { return ended_; }

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
  std::string unread_;
  bool ended_ = false;
};

}  // namespace alea
