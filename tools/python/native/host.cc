#include "alea/tools/python/native/host.h"

#include <chrono>
#include <exception>
#include <optional>
#include <thread>
#include <utility>

#include <tbb/global_control.h>
#include <unistd.h>

#include "alea/core/util/error.h"

namespace alea::python {
namespace {

// The GIL guards these.
int callbacks_under_way = 0;
std::optional<std::thread::id> ending_thread;

[[noreturn]] void SleepForEver() {
  while (true) ::pause();
}

// Python ends its daemon threads by unwinding them, which our frames could not bear.
void RunCallback(const std::function<void()>& callback) {
  if (ending_thread && ending_thread != std::this_thread::get_id()) {
    PyEval_SaveThread();
    SleepForEver();
  }
  ++callbacks_under_way;
  try {
    callback();
  } catch (const std::exception&) {
    --callbacks_under_way;
    throw;
  }
  --callbacks_under_way;
}

}  // namespace

void EndCallbacks() {
  ending_thread = std::this_thread::get_id();
  while (callbacks_under_way > 0 && PyErr_CheckSignals() == 0) {
    const WithoutGil released;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  PyErr_Clear();
}

void NoteUseOfGrpc() {
  static const pid_t first_user = ::getpid();
  if (first_user == ::getpid()) return;
  throw Error(
      "gRPC does not work in a fork of a process that has used it; start workers with 'spawn'");
}

WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    // Python is ending, and this is a daemon thread.
    SleepForEver();
  }
}

Lease::Lease(bool& is_busy, const char* what) : is_busy_(is_busy) {
  if (std::exchange(is_busy, true)) {
    throw Error("this {} is in the middle of another call; give each thread its own", what);
  }
}

void Host::Run(const std::function<void(const std::stop_token&)>& work) {
  is_done_ = false;
  std::exception_ptr failure;
  std::jthread thread([&](const std::stop_token& stop) {
    try {
      work(stop);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    is_done_ = true;
    changed_.notify_one();
  });

  std::exception_ptr raised;
  for (Request request; Await(request); request = {}) {
    try {
      if (!raised && PyErr_CheckSignals() != 0) throw nanobind::python_error();
      if (!raised && request.callback != nullptr) RunCallback(*request.callback);
    } catch (const std::exception&) {
      raised = std::current_exception();
      thread.request_stop();
    }
    request.succeeded.set_value(!raised);
  }
  thread.join();
  if (raised || failure) std::rethrow_exception(raised ? raised : failure);
}

bool Host::Await(Request& request) {
  const WithoutGil released;
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::milliseconds(20),
                    [&] { return is_done_ || !requests_.empty(); });
  if (!requests_.empty()) {
    request = std::move(requests_.front());
    requests_.pop_front();
  }
  return !is_done_;
}

void Host::Call(const std::function<void()>& callback) {
  std::unique_lock lock(mutex_);
  std::future<bool> succeeded = requests_.emplace_back(&callback).succeeded.get_future();
  lock.unlock();
  changed_.notify_one();
  if (!succeeded.get()) throw Error("the Python evaluator has failed, or was interrupted");
}

void EndIdleThreads() {
  const WithoutGil released;
  tbb::task_scheduler_handle scheduler{tbb::attach()};
  tbb::finalize(scheduler, std::nothrow);
}

}  // namespace alea::python
