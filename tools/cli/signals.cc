#include "alea/tools/cli/signals.h"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <thread>

#include <semaphore.h>

namespace alea::cli {
namespace {

sem_t signalled;

// A handler may do next to nothing, so a thread makes the request for it.
std::stop_token Install() {
  ::sem_init(&signalled, 0, 0);
  std::stop_source source;
  std::thread([source] {
    while (::sem_wait(&signalled) != 0) {
    }
    source.request_stop();
  }).detach();

  struct sigaction action = {};
  action.sa_handler = [](int) { ::sem_post(&signalled); };
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // A closed terminal counts too, unless nohup has said otherwise.
  struct sigaction hangup = {};
  ::sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
  return source.get_token();
}

}  // namespace

std::stop_token StopOnSignal() {
  static const std::stop_token token = Install();
  return token;
}

std::stop_token StopOnSignalUnlessPiped(const std::vector<std::string>& paths) {
  const auto is_pipe = [](const std::string& path) {
    std::error_code error;
    return path == "-" || std::filesystem::is_fifo(path, error);
  };
  return std::ranges::any_of(paths, is_pipe) ? std::stop_token() : StopOnSignal();
}

}  // namespace alea::cli
