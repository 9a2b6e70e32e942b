#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace alea {

// Where work for a device is sent, by one thread at a time. This plain form just does the work.
class DeviceQueue {
 public:
  using Work = std::function<void()>;

  // For `cuda`, a stream with CUDA graphs, if the module was built with CUDA's headers.
  static std::unique_ptr<DeviceQueue> For(bool cuda);

  virtual ~DeviceQueue() = default;

  // Sends the operations of `work` to this queue.
  virtual void Enter(const Work& work) { work(); }
  // Call inside `Enter`. All work of one `size` must do the same operations on the same memory,
  // and leave its results in tensors that outlive it.
  virtual void Repeat(int64_t /*size*/, const Work& work) { work(); }
};

}  // namespace alea
