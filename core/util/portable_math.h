#pragma once

// The C library's exp, log and tanh differ between versions and processors in the last bit, which
// would make a game depend on the machine. These use only operations that IEEE 754 fixes.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace alea {

inline constexpr float kLn2 = 0.69314718f;

// Relative error under 1e-5. Never zero and never infinite.
inline float Exp(float x) {
  constexpr float kRounder = 12582912.0f;  // Adding 1.5 * 2^23 rounds to a whole number.
  const float power = std::min(std::max(x, -80.0f), 80.0f) * (1 / kLn2);
  const float shifted = power + kRounder;
  const float r = (power - (shifted - kRounder)) * kLn2;
  const float series = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * (1.0f / 24 + r / 120))));
  return std::bit_cast<float>(std::bit_cast<uint32_t>(series) +
                              (std::bit_cast<uint32_t>(shifted) << 23));
}

// For positive, normal `x`.
inline float Log(float x) {
  constexpr int32_t kRootOfHalf = 0x3F3504F3;
  const int32_t exponent = (std::bit_cast<int32_t>(x) - kRootOfHalf) >> 23;
  const float mantissa = std::bit_cast<float>(std::bit_cast<int32_t>(x) - exponent * (1 << 23));
  const float z = (mantissa - 1) / (mantissa + 1);
  const float square = z * z;
  return static_cast<float>(exponent) * kLn2 +
         2 * z * (1 + square * (1.0f / 3 + square * (0.2f + square / 7)));
}

// Reaches -1 and 1, so that a gradient fades where a net is sure and right.
inline float FullTanh(float x) {
  const float e = Exp(2 * x);
  return (e - 1) / (e + 1);
}

// Strictly between -1 and 1, so that only a finished game is worth a whole win.
inline float Tanh(float x) { return FullTanh(std::clamp(x, -5.0f, 5.0f)); }

inline bool AllFinite(std::span<const float> values) {
  constexpr uint32_t kExponent = 0x7F800000;
  uint32_t highest = 0;
  for (const float value : values) {
    highest = std::max(highest, std::bit_cast<uint32_t>(value) & kExponent);
  }
  return highest != kExponent;
}

// The logarithm of the sum of their exponentials. There must be at least one.
inline float LogSumExp(std::span<const float> values) {
  float top = values[0];
  for (const float value : values) top = std::max(top, value);
  // Four sums in a fixed order, so that the compiler may use a vector.
  float sums[4] = {};
  size_t i = 0;
  for (; i + 4 <= values.size(); i += 4) {
    for (size_t lane = 0; lane < 4; ++lane) sums[lane] += Exp(values[i + lane] - top);
  }
  for (; i < values.size(); ++i) sums[0] += Exp(values[i] - top);
  return top + Log(sums[0] + sums[1] + sums[2] + sums[3]);
}

// Turns logits into probabilities, in place.
inline void Softmax(std::span<float> values) {
  float top = values[0];
  for (const float value : values) top = std::max(top, value);
  for (float& value : values) value = Exp(value - top);
  float sum = 0;
  for (const float value : values) sum += value;
  const float scale = 1 / sum;
  for (float& value : values) value *= scale;
}

}  // namespace alea
