#include "alea/core/eval/sparse_kernels.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "alea/core/eval/sparse_kernels_impl.h"
#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// Plain loops, which compilers turn into SSE or NEON.
struct Portable {
  static constexpr int kLanes = kSparseBlock;
  using Vector = std::array<int16_t, kLanes>;

  static Vector Load(const int16_t* from) {
    Vector v;
    std::memcpy(v.data(), from, sizeof v);
    return v;
  }
  static void Store(int16_t* to, const Vector& v) { std::memcpy(to, v.data(), sizeof v); }
  static Vector Add(Vector a, const Vector& b) {
    for (int i = 0; i < kLanes; ++i) {
      a[i] = static_cast<int16_t>(std::clamp(a[i] + b[i], INT16_MIN, INT16_MAX));
    }
    return a;
  }
  static Vector Plus(Vector a, const Vector& b) {
    for (int i = 0; i < kLanes; ++i) a[i] = static_cast<int16_t>(a[i] + b[i]);
    return a;
  }
  static Vector Minus(Vector a, const Vector& b) {
    for (int i = 0; i < kLanes; ++i) a[i] = static_cast<int16_t>(a[i] - b[i]);
    return a;
  }
  static Vector Relu(Vector v) {
    for (int16_t& lane : v) lane = std::max<int16_t>(lane, 0);
    return v;
  }
  // Unsigned, so that it wraps as the vector instructions do.
  static uint32_t ZeroSum() { return 0; }
  static uint32_t MultiplyAdd(uint32_t sum, const Vector& a, const Vector& b) {
    for (int i = 0; i < kLanes; ++i) sum += static_cast<uint32_t>(a[i] * b[i]);
    return sum;
  }
  static int32_t Total(uint32_t sum) { return static_cast<int32_t>(sum); }
};

constexpr SparseKernels kPortableKernels = SparseKernelsFor<Portable>::Named("portable");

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
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) available.push_back(&kAvx512Kernels);
  if (__builtin_cpu_supports("avx2")) available.push_back(&kAvx2Kernels);
#endif
  available.push_back(&kPortableKernels);
  return available;
}

const SparseKernels& DefaultSparseKernels() {
  static const SparseKernels& kernels = ChooseKernels();
  return kernels;
}

}  // namespace alea
