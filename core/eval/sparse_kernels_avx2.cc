#ifdef __x86_64__

#include <immintrin.h>

#include "alea/core/eval/sparse_kernels_impl.h"

namespace alea {
namespace {

struct Avx2 {
  using Vector = __m256i;
  static constexpr int kLanes = 16;

  static Vector Load(const int16_t* from) {
    return _mm256_loadu_si256(reinterpret_cast<const Vector*>(from));
  }
  static void Store(int16_t* to, Vector v) {
    _mm256_storeu_si256(reinterpret_cast<Vector*>(to), v);
  }
  static Vector Add(Vector a, Vector b) { return _mm256_adds_epi16(a, b); }
  static Vector Plus(Vector a, Vector b) { return _mm256_add_epi16(a, b); }
  static Vector Minus(Vector a, Vector b) { return _mm256_sub_epi16(a, b); }
  static Vector Relu(Vector v) { return _mm256_max_epi16(v, ZeroSum()); }
  static Vector ZeroSum() { return _mm256_setzero_si256(); }
  static Vector MultiplyAdd(Vector sum, Vector a, Vector b) {
    return _mm256_add_epi32(sum, _mm256_madd_epi16(a, b));
  }
  static int32_t Total(Vector sum) {
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
    half = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
    return _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_srli_epi64(half, 32)));
  }
};

}  // namespace

constinit const SparseKernels kAvx2Kernels = SparseKernelsFor<Avx2>::Named("avx2");

}  // namespace alea

#endif
