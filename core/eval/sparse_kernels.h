#pragma once

// The sparse net's inner loops, once for each instruction set. All arithmetic is on integers, so
// every path gives the same numbers.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace alea {

// Rows are padded to a multiple of this many weights, and start on a cache line.
inline constexpr int kSparseBlock = 64;

struct SparseKernels {
  const char* name;
  // hidden = the activation of `bias` plus the rows that `features` pick, with sums that saturate.
  // That is max(0, sum) if `ceiling` is 0, and else clamp(sum, 0, ceiling)² / 1024, rounded.
  // Returns its dot product with `head`.
  int32_t (*forward)(const int16_t* rows, const int16_t* bias, const int16_t* head, int width,
                     int16_t ceiling, const uint16_t* features, size_t count, int16_t* hidden);
  // Takes the rows `removed` off an accumulator, and adds the rows `added`. It has `width` sums,
  // and then as many sums of magnitudes. False if one of those is so large that `forward` might
  // have saturated on its way to the same sum; the accumulator is then of no further use.
  bool (*update)(const int16_t* rows, int width, const uint16_t* added, size_t added_count,
                 const uint16_t* removed, size_t removed_count, int16_t* accumulator);
  // The dot product of `hidden` with each row that `picks` names.
  void (*dots)(const int16_t* rows, const int16_t* hidden, int width, const uint16_t* picks,
               size_t count, int32_t* out);
};

// The paths that this processor can run, fastest first.
std::vector<const SparseKernels*> AvailableSparseKernels();

// The fastest, or the one that the environment variable ALEA_SIMD names.
const SparseKernels& DefaultSparseKernels();

}  // namespace alea
