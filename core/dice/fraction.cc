#include "alea/core/dice/fraction.h"

#include <cassert>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <utility>

#include "alea/core/dice/rng.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

Uint128 Wide(uint64_t a, uint64_t b) { return static_cast<Uint128>(a) * b; }

Fraction Reduced(Uint128 numerator, Uint128 denominator) {
  Uint128 divisor = numerator;
  for (Uint128 rest = denominator; rest != 0;) divisor = std::exchange(rest, divisor % rest);
  numerator /= divisor;
  denominator /= divisor;
  if ((numerator | denominator) > std::numeric_limits<uint64_t>::max()) {
    throw InputError("the odds are too fine to keep exactly; use fewer digits");
  }
  return Fraction(static_cast<uint64_t>(numerator), static_cast<uint64_t>(denominator));
}

std::optional<Fraction> ParseDecimal(std::string_view text) {
  int64_t exponent = 0;
  if (const size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    const auto written =
        ParseNumber<int16_t>(text.substr(text.find('+', e) == e + 1 ? e + 2 : e + 1));
    if (!written) return std::nullopt;
    exponent = *written;
    text = text.substr(0, e);
  }
  std::string digits(text);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int64_t>(digits.size() - point);
  }
  const auto whole = ParseNumber<uint64_t>(digits);
  if (!whole || std::abs(exponent) > 19) return std::nullopt;
  uint64_t power = 1;
  for (int64_t i = std::abs(exponent); i > 0; --i) power *= 10;
  return exponent < 0 ? Fraction(*whole, power) : Fraction(*whole) * Fraction(power);
}

}  // namespace

Fraction::Fraction(uint64_t numerator, uint64_t denominator) {
  assert(denominator != 0);
  const uint64_t divisor = std::gcd(numerator, denominator);
  numerator_ = numerator / divisor;
  denominator_ = denominator / divisor;
}

std::optional<Fraction> Fraction::Parse(std::string_view text) {
  text = Trim(text);
  std::string_view below = "1";
  if (text.ends_with('%')) {
    text.remove_suffix(1);
    below = "100";
  } else if (const size_t slash = text.find('/'); slash != std::string_view::npos) {
    below = text.substr(slash + 1);
    text = text.substr(0, slash);
  }
  try {
    const auto numerator = ParseDecimal(Trim(text));
    const auto denominator = ParseDecimal(Trim(below));
    if (!numerator || !denominator || denominator->numerator() == 0) return std::nullopt;
    return *numerator / *denominator;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

double Fraction::ToDouble() const {
  return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

std::string Fraction::ToString() const {
  return denominator_ == 1 ? std::to_string(numerator_)
                           : fmt::format("{}/{}", numerator_, denominator_);
}

Fraction operator+(Fraction a, Fraction b) {
  const Uint128 left = Wide(a.numerator_, b.denominator_);
  const Uint128 sum = left + Wide(b.numerator_, a.denominator_);
  if (sum < left) throw InputError("the odds are too fine to keep exactly; use fewer digits");
  return Reduced(sum, Wide(a.denominator_, b.denominator_));
}

Fraction operator-(Fraction a, Fraction b) {
  assert(a >= b);
  return Reduced(Wide(a.numerator_, b.denominator_) - Wide(b.numerator_, a.denominator_),
                 Wide(a.denominator_, b.denominator_));
}

Fraction operator*(Fraction a, Fraction b) {
  return Reduced(Wide(a.numerator_, b.numerator_), Wide(a.denominator_, b.denominator_));
}

Fraction operator/(Fraction a, Fraction b) { return a * Fraction(b.denominator_, b.numerator_); }

std::strong_ordering operator<=>(Fraction a, Fraction b) {
  return Wide(a.numerator_, b.denominator_) <=> Wide(b.numerator_, a.denominator_);
}

}  // namespace alea
