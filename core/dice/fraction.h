#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace alea {

// An exact number that is not negative, in lowest terms. Arithmetic throws `InputError` when a
// result needs more than 64 bits.
class Fraction {
 public:
  Fraction() = default;
  explicit Fraction(uint64_t numerator, uint64_t denominator = 1);

  // Reads "3", "3/8", "0.375", "3.75e-1" and "37.5%".
  static std::optional<Fraction> Parse(std::string_view text);

  uint64_t numerator() const { return numerator_; }
  uint64_t denominator() const { return denominator_; }
  double ToDouble() const;
  // "3/8", or "3" for a whole number.
  std::string ToString() const;

  friend Fraction operator+(Fraction a, Fraction b);
  // `a` must be at least `b`.
  friend Fraction operator-(Fraction a, Fraction b);
  friend Fraction operator*(Fraction a, Fraction b);
  // `b` must not be zero.
  friend Fraction operator/(Fraction a, Fraction b);
  friend std::strong_ordering operator<=>(Fraction a, Fraction b);
  friend bool operator==(Fraction a, Fraction b) = default;

 private:
  uint64_t numerator_ = 0;
  uint64_t denominator_ = 1;
};

}  // namespace alea
