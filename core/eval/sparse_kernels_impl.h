#pragma once

// Included by one source file for each instruction set. `Ops` must be local to that file, and the
// code must call nothing inline from elsewhere, or the linker could keep a copy that uses
// instructions which the processor lacks.

#include "alea/core/eval/sparse_kernels.h"

namespace alea {

// `Add` saturates; `Plus` and `Minus` wrap.
template <typename Ops>
struct SparseKernelsFor {
  static constexpr int kLanes = Ops::kLanes;
  static constexpr int kVectors = kSparseBlock / kLanes;

  static int32_t Forward(const int16_t* rows, const int16_t* bias, const int16_t* head, int width,
                         const uint16_t* features, size_t count, int16_t* hidden) {
    auto dot = Ops::ZeroSum();
    for (int block = 0; block < width; block += kSparseBlock) {
      typename Ops::Vector sums[kVectors];
      for (int v = 0; v < kVectors; ++v) sums[v] = Ops::Load(bias + block + v * kLanes);
      for (size_t i = 0; i < count; ++i) {
        const int16_t* row = rows + size_t{features[i]} * width + block;
        for (int v = 0; v < kVectors; ++v) sums[v] = Ops::Add(sums[v], Ops::Load(row + v * kLanes));
      }
      for (int v = 0; v < kVectors; ++v) {
        const auto active = Ops::Relu(sums[v]);
        Ops::Store(hidden + block + v * kLanes, active);
        dot = Ops::MultiplyAdd(dot, active, Ops::Load(head + block + v * kLanes));
      }
    }
    return Ops::Total(dot);
  }

  static void Update(const int16_t* rows, int width, const uint16_t* added, size_t added_count,
                     const uint16_t* removed, size_t removed_count, int16_t* sums) {
    for (int block = 0; block < width; block += kSparseBlock) {
      typename Ops::Vector lanes[kVectors];
      for (int v = 0; v < kVectors; ++v) lanes[v] = Ops::Load(sums + block + v * kLanes);
      for (size_t i = 0; i < added_count; ++i) {
        const int16_t* row = rows + size_t{added[i]} * width + block;
        for (int v = 0; v < kVectors; ++v)
          lanes[v] = Ops::Plus(lanes[v], Ops::Load(row + v * kLanes));
      }
      for (size_t i = 0; i < removed_count; ++i) {
        const int16_t* row = rows + size_t{removed[i]} * width + block;
        for (int v = 0; v < kVectors; ++v)
          lanes[v] = Ops::Minus(lanes[v], Ops::Load(row + v * kLanes));
      }
      for (int v = 0; v < kVectors; ++v) Ops::Store(sums + block + v * kLanes, lanes[v]);
    }
  }

  static void Dots(const int16_t* rows, const int16_t* hidden, int width, const PolicyKey* keys,
                   size_t count, int32_t* out) {
    for (size_t i = 0; i < count; ++i) {
      const int16_t* row = rows + size_t{keys[i].slot} * width;
      auto dot = Ops::ZeroSum();
      for (int block = 0; block < width; block += kSparseBlock) {
        for (int v = 0; v < kVectors; ++v) {
          const int at = block + v * kLanes;
          dot = Ops::MultiplyAdd(dot, Ops::Load(hidden + at), Ops::Load(row + at));
        }
      }
      out[i] = Ops::Total(dot);
    }
  }

  static constexpr SparseKernels Named(const char* name) { return {name, Forward, Update, Dots}; }
};

extern const SparseKernels kAvx2Kernels;
extern const SparseKernels kAvx512Kernels;

}  // namespace alea
