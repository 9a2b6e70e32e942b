#include "alea/training/nets/lazy_adam.h"

#include <cmath>

#include <gtest/gtest.h>

namespace alea {
namespace {

constexpr float kRate = 0.01f;

// AdamW as Loshchilov and Hutter give it, for one weight.
struct TextbookAdam {
  void Step(double gradient) {
    ++steps;
    first = 0.9 * first + 0.1 * gradient;
    second = 0.99 * second + 0.01 * gradient * gradient;
    weight -=
        kRate * (0.01 * weight + first / (1 - std::pow(0.9, steps)) /
                                     (std::sqrt(second / (1 - std::pow(0.99, steps))) + 1e-8));
  }

  double weight = 0.5;
  double first = 0;
  double second = 0;
  int steps = 0;
};

class LazyAdamRow : public testing::Test {
 protected:
  LazyAdamRow() { lazy_.Add("row", {{1}, {0.5f}}); }

  // A gradient of 0 stands for a batch that does not use the row.
  void Step(float gradient) {
    textbook_.Step(gradient);
    lazy_.BeginStep(kRate);
    if (gradient != 0) lazy_.Update(0, 0, AlignedFloats(lazy_[0].columns, gradient).data());
  }

  LazyAdam lazy_{{}};
  TextbookAdam textbook_;
};

TEST_F(LazyAdamRow, InEveryBatchMovesAsAdamWDoes) {
  for (int step = 1; step <= 50; ++step) {
    Step(std::sin(static_cast<float>(step)) + 0.25f);
    ASSERT_NEAR(lazy_[0].weights[0], textbook_.weight, 1e-5);
  }
}

TEST_F(LazyAdamRow, MakesUpForTheStepsThatItMissed) {
  // Past the bias correction, which the making up leaves out.
  for (int step = 0; step < 1000; ++step) Step(step % 2 == 0 ? 1 : -1);
  for (int step = 0; step < 10; ++step) Step(1);
  const float left_at = lazy_[0].weights[0];
  for (int step = 0; step < 20; ++step) Step(0);
  EXPECT_EQ(lazy_[0].weights[0], left_at);
  EXPECT_LT(textbook_.weight, left_at - 0.04);
  Step(0.5f);
  EXPECT_NEAR(lazy_[0].weights[0], textbook_.weight, 2e-4);
}

}  // namespace
}  // namespace alea
