#include "alea/tests/support/conformance.h"

#include <memory>

#include "alea/core/check/conformance.h"
#include "alea/tests/support/helpers.h"

namespace alea::test {

void ExpectConformance(const Variant& variant, int games) {
  const auto net = std::make_shared<SparseNet>(RandomModel(variant, 1));
  EXPECT_GT(CheckVariant(variant, games, 1, net), games);
}

}  // namespace alea::test
