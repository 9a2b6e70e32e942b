#include "alea/core/eval/sparse_kernels.h"

#include <string>
#include <string_view>

#include "alea/core/eval/vector_targets.h"
#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

#define HWY_TARGET_INCLUDE "alea/core/eval/sparse_kernels.cc"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace alea::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<int16_t> kShorts;
constexpr hn::RebindToUnsigned<decltype(kShorts)> kUnsigned;
constexpr hn::RepartitionToWide<decltype(kShorts)> kInts;
using Shorts = hn::Vec<decltype(kShorts)>;
using Ints = hn::Vec<decltype(kInts)>;
constexpr int kLanes = hn::MaxLanes(kShorts);
constexpr int kBlockVectors = kSparseBlock / kLanes;
// Two blocks at a time halve the work on indices, where the registers hold them.
constexpr int kWideVectors = kBlockVectors > 4 ? kBlockVectors : 2 * kBlockVectors;

HWY_INLINE Shorts Load(const int16_t* from, int vector) {
  return hn::LoadU(kShorts, from + vector * kLanes);
}

// It saturates.
HWY_INLINE Shorts UnsignedSum(Shorts a, Shorts b) {
  return hn::BitCast(kShorts,
                     hn::SaturatedAdd(hn::BitCast(kUnsigned, a), hn::BitCast(kUnsigned, b)));
}

template <int kVectors>
int32_t ForwardBy(const int16_t* rows, const int16_t* bias, const int16_t* head, size_t width,
                  int16_t ceiling, const uint16_t* features, size_t count, int16_t* hidden) {
  Ints dot = hn::Zero(kInts);
  for (size_t at = 0; at < width; at += kVectors * kLanes) {
    Shorts sums[kVectors];
    for (int v = 0; v < kVectors; ++v) sums[v] = Load(bias + at, v);
    for (size_t i = 0; i < count; ++i) {
      const int16_t* row = rows + at + features[i] * width;
      for (int v = 0; v < kVectors; ++v) sums[v] = hn::SaturatedAdd(sums[v], Load(row, v));
    }
    for (int v = 0; v < kVectors; ++v) {
      Shorts active = hn::Max(sums[v], hn::Zero(kShorts));
      if (ceiling > 0) {
        active = hn::Min(active, hn::Set(kShorts, ceiling));
        active = hn::MulFixedPoint15(hn::ShiftLeft<3>(active), hn::ShiftLeft<2>(active));
      }
      hn::StoreU(active, kShorts, hidden + at + v * kLanes);
      dot += hn::WidenMulPairwiseAdd(kInts, active, Load(head + at, v));
    }
  }
  return hn::ReduceSum(kInts, dot);
}

int32_t Forward(const int16_t* rows, const int16_t* bias, const int16_t* head, int width,
                int16_t ceiling, const uint16_t* features, size_t count, int16_t* hidden) {
  if (width % (kWideVectors * kLanes) == 0) {
    return ForwardBy<kWideVectors>(rows, bias, head, width, ceiling, features, count, hidden);
  }
  return ForwardBy<kBlockVectors>(rows, bias, head, width, ceiling, features, count, hidden);
}

// The sums and their sizes take turns, as the registers do not hold both.
template <int kVectors>
bool UpdateBy(const int16_t* rows, size_t width, const uint16_t* added, size_t added_count,
              const uint16_t* removed, size_t removed_count, int16_t* accumulator) {
  Shorts tops = hn::Zero(kShorts);
  for (size_t at = 0; at < width; at += kVectors * kLanes) {
    Shorts sums[kVectors];
    for (int v = 0; v < kVectors; ++v) sums[v] = Load(accumulator + at, v);
    for (size_t i = 0; i < removed_count; ++i) {
      for (int v = 0; v < kVectors; ++v) sums[v] -= Load(rows + at + removed[i] * width, v);
    }
    for (size_t i = 0; i < added_count; ++i) {
      for (int v = 0; v < kVectors; ++v) sums[v] += Load(rows + at + added[i] * width, v);
    }
    for (int v = 0; v < kVectors; ++v) hn::StoreU(sums[v], kShorts, accumulator + at + v * kLanes);

    Shorts sizes[kVectors];
    for (int v = 0; v < kVectors; ++v) sizes[v] = Load(accumulator + width + at, v);
    for (size_t i = 0; i < removed_count; ++i) {
      const int16_t* row = rows + at + removed[i] * width;
      for (int v = 0; v < kVectors; ++v) sizes[v] -= hn::Abs(Load(row, v));
    }
    for (size_t i = 0; i < added_count; ++i) {
      const int16_t* row = rows + at + added[i] * width;
      for (int v = 0; v < kVectors; ++v) sizes[v] = UnsignedSum(sizes[v], hn::Abs(Load(row, v)));
    }
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(sizes[v], kShorts, accumulator + width + at + v * kLanes);
      tops |= sizes[v];
    }
  }
  return hn::AllFalse(kShorts, hn::IsNegative(tops));
}

bool Update(const int16_t* rows, int width, const uint16_t* added, size_t added_count,
            const uint16_t* removed, size_t removed_count, int16_t* accumulator) {
  if (width % (kWideVectors * kLanes) == 0) {
    return UpdateBy<kWideVectors>(rows, width, added, added_count, removed, removed_count,
                                  accumulator);
  }
  return UpdateBy<kBlockVectors>(rows, width, added, added_count, removed, removed_count,
                                 accumulator);
}

// Several rows share the work of loading `hidden`.
template <size_t kRows>
HWY_INLINE void DotsOf(const int16_t* rows, const int16_t* hidden, size_t width,
                       const uint16_t* picks, int32_t* out) {
  Ints dots[kRows];
  for (Ints& dot : dots) dot = hn::Zero(kInts);
  for (size_t at = 0; at < width; at += kSparseBlock) {
    for (int v = 0; v < kBlockVectors; ++v) {
      const Shorts active = Load(hidden + at, v);
      for (size_t r = 0; r < kRows; ++r) {
        dots[r] += hn::WidenMulPairwiseAdd(kInts, active, Load(rows + picks[r] * width + at, v));
      }
    }
  }
  if constexpr (kRows == 4) {
    // After two rounds of pairwise sums, each block of four lanes has a partial sum of each row.
    const auto pairs = [](auto tag, auto a, auto b) HWY_ATTR {
      return hn::InterleaveLower(tag, a, b) + hn::InterleaveUpper(tag, a, b);
    };
    const Ints sums = pairs(kInts, pairs(kInts, dots[0], dots[2]), pairs(kInts, dots[1], dots[3]));
    HWY_ALIGN int32_t lanes[hn::MaxLanes(kInts)];
    hn::Store(sums, kInts, lanes);
    constexpr hn::FixedTag<int32_t, 4> kFour;
    auto total = hn::Load(kFour, lanes);
    for (size_t at = 4; at < hn::MaxLanes(kInts); at += 4) total += hn::Load(kFour, lanes + at);
    hn::StoreU(total, kFour, out);
  } else {
    *out = hn::ReduceSum(kInts, dots[0]);
  }
}

void Dots(const int16_t* rows, const int16_t* hidden, int width, const uint16_t* picks,
          size_t count, int32_t* out) {
  size_t i = 0;
  for (; i + 4 <= count; i += 4) DotsOf<4>(rows, hidden, width, picks + i, out + i);
  for (; i < count; ++i) DotsOf<1>(rows, hidden, width, picks + i, out + i);
}

constexpr const char* kName = HWY_TARGET == HWY_AVX3   ? "avx512"
                              : HWY_TARGET == HWY_AVX2 ? "avx2"
                                                       : "portable";
constexpr SparseKernels kKernels = {kName, Forward, Update, Dots};

}  // namespace alea::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace alea {
namespace {

const SparseKernels& ChooseKernels() {
  const std::vector<const SparseKernels*> available = AvailableSparseKernels();
  const std::string wanted = Variable("ALEA_SIMD").value_or("");
  if (wanted.empty()) return *available.front();
  std::vector<std::string_view> names;
  for (const SparseKernels* kernels : available) {
    if (Lower(wanted) == kernels->name) return *kernels;
    names.emplace_back(kernels->name);
  }
  throw InputError("ALEA_SIMD: {}", UnknownName("vector path for this processor", wanted, names));
}

}  // namespace

std::vector<const SparseKernels*> AvailableSparseKernels() {
  std::vector<const SparseKernels*> available;
#if HWY_ARCH_X86_64
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0) available.push_back(&N_AVX3::kKernels);
  if ((hwy::SupportedTargets() & HWY_AVX2) != 0) available.push_back(&N_AVX2::kKernels);
#endif
  available.push_back(&HWY_STATIC_DISPATCH(kKernels));
  return available;
}

const SparseKernels& DefaultSparseKernels() {
  static const SparseKernels& kernels = ChooseKernels();
  return kernels;
}

}  // namespace alea
#endif
