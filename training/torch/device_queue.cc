// The only code that needs CUDA's headers.

#include "alea/training/torch/device_queue.h"

#if ALEA_CUDA_GRAPHS
#include <tuple>

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>

#include "alea/training/torch/graph_queue.h"
#endif

namespace alea {

#if ALEA_CUDA_GRAPHS
namespace {

// What `GraphQueue` asks of the first GPU.
struct LibtorchCuda {
  using Stream = c10::cuda::CUDAStream;
  using Pool = decltype(at::cuda::graph_pool_handle());

  // Not from libtorch's pool, which hands out the same 32 in turn.
  static Stream NewStream() {
    cudaStream_t stream = nullptr;
    C10_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return c10::cuda::getStreamFromExternal(stream, 0);
  }

  static void RunOn(Stream stream, const DeviceQueue::Work& work) {
    const c10::cuda::CUDAStreamGuard guard(stream);
    work();
  }

  static void Synchronize(Stream stream) { stream.unwrap().synchronize(); }
  static Pool NewPool() { return at::cuda::graph_pool_handle(); }
  static void FreeUnusedMemory() { c10::cuda::CUDACachingAllocator::emptyCache(); }

  class Graph {
   public:
    // In this mode other threads may go on training.
    void Begin(Pool pool) { graph_->capture_begin(pool_ = pool, cudaStreamCaptureModeThreadLocal); }

    void End() {
      cudaStreamCaptureStatus status{};
      C10_CUDA_CHECK(cudaStreamIsCapturing(c10::cuda::getCurrentCUDAStream(), &status));
      // After a CUDA error, libtorch ends the stream's capture and throws before it has told its
      // allocators. They then still refer to the graph, which so has to stay.
      at::cuda::CUDAGraph* graph = graph_.get();
      if (status == cudaStreamCaptureStatusInvalidated) {
        c10::cuda::CUDACachingAllocator::endAllocateToPool(0, pool_);
        std::ignore = graph_.release();
      }
      graph->capture_end();
    }

    void Replay() { graph_->replay(); }

   private:
    std::unique_ptr<at::cuda::CUDAGraph> graph_ = std::make_unique<at::cuda::CUDAGraph>();
    Pool pool_;
  };
};

}  // namespace
#endif

std::unique_ptr<DeviceQueue> DeviceQueue::For([[maybe_unused]] bool cuda) {
#if ALEA_CUDA_GRAPHS
  if (cuda) return std::make_unique<GraphQueue<LibtorchCuda>>();
#endif
  return std::make_unique<DeviceQueue>();
}

}  // namespace alea
