#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <stop_token>

#include <nanobind/nanobind.h>

namespace alea::python {

// Lets other Python threads run for as long as it lives.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

// Marks an object as being in a call, which may let go of the GIL. Throws `Error` if it already is.
class Lease {
 public:
  Lease(bool& is_busy, const char* what);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { is_busy_ = false; }

 private:
  bool& is_busy_;
};

// The Python thread that waits for a piece of long work. It hears Ctrl-C, and it runs the user's
// callbacks for the threads of that work, which therefore never touch Python.
class Host {
 public:
  // Runs `work` on another thread, and waits for it. If a callback or a signal's handler raises,
  // `work` is asked to stop, and the exception is passed on once it has.
  void Run(const std::function<void(const std::stop_token&)>& work);
  // For the threads of the work. Throws `Error` once a callback has raised.
  void Call(const std::function<void()>& callback);

 private:
  struct Request {
    const std::function<void()>* callback = nullptr;
    std::promise<bool> succeeded;
  };

  // It has no callback if none came for a while. False once the work is done.
  bool Await(Request& request);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request> requests_;
  bool is_done_ = false;
};

// For Python's `atexit`: waits for the callbacks of other threads, and lets them begin no more.
void EndCallbacks();

// Throws `Error` in a fork of a process that has called this.
void NoteUseOfGrpc();

// Ends TBB's idle threads, unless other work uses them.
void EndIdleThreads();

}  // namespace alea::python
