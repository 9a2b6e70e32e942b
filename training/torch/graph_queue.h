#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "alea/training/torch/device_queue.h"

namespace alea {

// A graph launches all of a net's kernels in one call, where a small batch would otherwise wait
// for the processor to launch them. `Cuda` has the calls to the device (see device_queue.cc), so
// that their order can be tested without one.
template <typename Cuda>
class GraphQueue final : public DeviceQueue {
 public:
  GraphQueue() = default;
  GraphQueue(const GraphQueue&) = delete;
  GraphQueue& operator=(const GraphQueue&) = delete;

  ~GraphQueue() override {
    const std::unique_lock lock(shared().mutex);
    graphs_.clear();
    shared().idle_streams.push_back(stream_);
  }

  void Enter(const Work& work) override { Cuda::RunOn(stream_, work); }

  void Repeat(int64_t size, const Work& work) override {
    if (!graphs_.contains(size)) Capture(size, work);
    const std::shared_lock lock(shared().mutex);
    graphs_.at(size)->Replay();
  }

 private:
  using Graph = Cuda::Graph;
  using Stream = Cuda::Stream;

  struct Shared {
    // All of libtorch's graphs share its random generator, which a capture or a destruction
    // changes and a replay reads.
    std::shared_mutex mutex;
    std::vector<Stream> idle_streams;
  };

  // Never destroyed, since a static queue could outlive it.
  static Shared& shared() {
    static auto* const instance = new Shared;
    return *instance;
  }

  // A capture records all that reaches its stream, so no two queues may have the same.
  static Stream TakeStream() {
    const std::unique_lock lock(shared().mutex);
    std::vector<Stream>& idle = shared().idle_streams;
    if (idle.empty()) return Cuda::NewStream();
    const Stream stream = idle.back();
    idle.pop_back();
    return stream;
  }

  void Capture(int64_t size, const Work& work) {
    // cuDNN and cuBLAS choose kernels and take memory on a first run, which a capture forbids.
    work();
    Cuda::Synchronize(stream_);
    const std::unique_lock lock(shared().mutex);
    // The graphs never run at once, so they share a pool of memory. A graph fits only in the blocks
    // of a larger one, so the largest must come first, or the pool grows to the sum of them all.
    if (graphs_.empty() || size > graphs_.rbegin()->first) {
      graphs_.clear();
      Cuda::FreeUnusedMemory();
      pool_ = Cuda::NewPool();
    }
    auto graph = std::make_unique<Graph>();
    graph->Begin(pool_);
    // A capture that is not ended leaves its stream and its thread unusable.
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    try {
      graph->End();
    } catch (...) {
      if (!failure) throw;
    }
    if (failure) std::rethrow_exception(failure);
    graphs_.emplace(size, std::move(graph));
  }

  const Stream stream_ = TakeStream();
  Cuda::Pool pool_{};
  std::map<int64_t, std::unique_ptr<Graph>> graphs_;
};

}  // namespace alea
