#pragma once

// Between our tensors and libtorch's. The module includes libtorch an operator at a time, since
// all of it takes long to compile.

#include <utility>
#include <vector>

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/tensor.h>

#include "alea/core/eval/safetensors.h"

namespace alea {

using TensorList = std::vector<at::Tensor>;

// The limit is kept for each thread, and libtorch forgets it for threads that it has not met.
inline void UseThreads(int threads) {
  thread_local int limit = (at::init_num_threads(), 0);
  if (std::exchange(limit, threads) != threads) at::set_num_threads(threads);
}

template <typename T>
at::Tensor ToTorch(const std::vector<T>& values) {
  return at::tensor(at::ArrayRef<T>(values));
}

inline at::Tensor ToTorch(const Tensor& tensor) {
  return ToTorch(tensor.values).view(tensor.shape);
}

inline std::vector<float> ValuesOf(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().cpu().contiguous();
  return {dense.data_ptr<float>(), dense.data_ptr<float>() + dense.numel()};
}

inline Tensor FromTorch(const at::Tensor& tensor) {
  return {tensor.sizes().vec(), ValuesOf(tensor)};
}

}  // namespace alea
