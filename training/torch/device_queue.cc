// The only code that needs CUDA's headers.

#include "alea/training/torch/device_queue.h"

#if ALEA_CUDA_GRAPHS
#include <map>
#include <mutex>
#include <shared_mutex>

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#endif

namespace alea {

#if ALEA_CUDA_GRAPHS
namespace {

// A graph launches all of a net's kernels in one call, where a small batch would otherwise wait
// for the processor to launch them.
class GraphQueue final : public DeviceQueue {
 public:
  void Enter(const Work& work) override {
    const c10::cuda::CUDAStreamGuard guard(stream_);
    work();
  }

  void Repeat(int64_t key, const Work& work) override {
    if (!graphs_.contains(key)) graphs_.emplace(key, Capture(work));
    const std::shared_lock lock(Capturing());
    graphs_.at(key)->replay();
  }

 private:
  // libtorch allows one capture at a time in a process.
  static std::shared_mutex& Capturing() {
    static std::shared_mutex mutex;
    return mutex;
  }

  std::unique_ptr<at::cuda::CUDAGraph> Capture(const Work& work) {
    // cuDNN and cuBLAS choose kernels and take memory on a first run, which a capture forbids.
    work();
    stream_.unwrap().synchronize();
    const std::unique_lock lock(Capturing());
    auto graph = std::make_unique<at::cuda::CUDAGraph>();
    // In this mode other threads may go on training.
    graph->capture_begin(pool_, cudaStreamCaptureModeThreadLocal);
    work();
    graph->capture_end();
    return graph;
  }

  const c10::cuda::CUDAStream stream_ = c10::cuda::getStreamFromPool(/*isHighPriority=*/false, 0);
  // The graphs never run at once, so they share their scratch memory.
  const decltype(at::cuda::graph_pool_handle()) pool_ = at::cuda::graph_pool_handle();
  std::map<int64_t, std::unique_ptr<at::cuda::CUDAGraph>> graphs_;
};

}  // namespace
#endif

std::unique_ptr<DeviceQueue> DeviceQueue::For([[maybe_unused]] bool cuda) {
#if ALEA_CUDA_GRAPHS
  if (cuda) return std::make_unique<GraphQueue>();
#endif
  return std::make_unique<DeviceQueue>();
}

}  // namespace alea
