#ifdef __x86_64__

#include <immintrin.h>

#include "alea/core/eval/sparse_kernels_impl.h"

namespace alea {
namespace {

struct Avx512 {
  using Vector = __m512i;
  static constexpr int kLanes = 32;

  static Vector Load(const int16_t* from) { return _mm512_loadu_si512(from); }
  static void Store(int16_t* to, Vector v) { _mm512_storeu_si512(to, v); }
  static Vector Add(Vector a, Vector b) { return _mm512_adds_epi16(a, b); }
  static Vector Plus(Vector a, Vector b) { return _mm512_add_epi16(a, b); }
  static Vector Minus(Vector a, Vector b) { return _mm512_sub_epi16(a, b); }
  static Vector Relu(Vector v) { return _mm512_max_epi16(v, ZeroSum()); }
  static Vector ZeroSum() { return _mm512_setzero_si512(); }
  static Vector MultiplyAdd(Vector sum, Vector a, Vector b) {
    return _mm512_add_epi32(sum, _mm512_madd_epi16(a, b));
  }
  static int32_t Total(Vector sum) { return _mm512_reduce_add_epi32(sum); }
};

}  // namespace

constinit const SparseKernels kAvx512Kernels = SparseKernelsFor<Avx512>::Named("avx512");

}  // namespace alea

#endif
