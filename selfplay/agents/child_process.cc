#include "alea/selfplay/agents/child_process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr size_t kMaxLineBytes = size_t{64} << 10;

// Returns an error number.
int Spawn(std::vector<std::string>& command, int socket, pid_t& pid) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
  ::posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      ::posix_spawnp(&pid, arguments[0], &files, &attributes, arguments.data(), ::environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> command) {
  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw Error("cannot connect to a program: {}", std::generic_category().message(errno));
  }
  const int error = Spawn(command, ends[1], pid_);
  ::close(ends[1]);
  if (error != 0) {
    ::close(ends[0]);
    throw InputError("cannot run {}: {}", Quoted(command[0]),
                     std::generic_category().message(error));
  }
  socket_ = ends[0];
}

ChildProcess::~ChildProcess() {
  ::close(socket_);
  ::kill(-pid_, SIGKILL);
  while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void ChildProcess::WriteLine(std::string_view line) {
  const std::string bytes = std::string(line) + '\n';
  const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  ended_ = ended_ || sent != std::ssize(bytes);
}

std::optional<std::string> ChildProcess::ReadLine(Deadline deadline, const std::stop_token& stop) {
  while (!ended_ && !stop.stop_requested() && Deadline::clock::now() < deadline) {
    if (const size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    // Its start is kept, or what follows would pass for a line of its own.
    if (unread_.size() > kMaxLineBytes) unread_.resize(kMaxLineBytes);
    pollfd waiting = {.fd = socket_, .events = POLLIN};
    if (::poll(&waiting, 1, kPollMilliseconds) <= 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t got = ::read(socket_, bytes.data(), bytes.size());
    if (got > 0) unread_.append(bytes.data(), got);
    ended_ = got == 0 || (got < 0 && errno != EINTR);
  }
  return std::nullopt;
}

}  // namespace alea
