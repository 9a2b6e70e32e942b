#include "alea/core/eval/sparse_layers.h"

#include <array>
#include <fstream>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

TEST(SparseLayers, AreThoseOfThePythonPackage) {
  constexpr std::array kLayers = {"hidden", "value", "inner", "logit"};
  constexpr std::array kAxes = {"none", "feature", "bucket", "unit", "slot", "class"};
  nlohmann::json terms;
  for (const sparse::Term& term : sparse::kTerms) {
    terms.push_back({{"tensor", term.tensor},
                     {"layer", kLayers.at(static_cast<size_t>(term.layer))},
                     {"axis", kAxes.at(static_cast<size_t>(term.axis))},
                     {"wide", term.wide}});
  }
  std::ifstream copy(test::SourcePath("tools/python/src/alea/sparse_layers.json"));
  EXPECT_EQ(nlohmann::json::parse(copy), terms);
}

TEST(Encodings, HaveTheSizesThatThePythonPackageExpects) {
  nlohmann::json sizes;
  for (const char* game : {"chess", "pawngeon-room"}) {
    const auto variant = LoadVariant(game);
    const Encoding& encoding = variant->encoding();
    sizes[encoding.name] = {
        {"features", encoding.features}, {"slots", encoding.slots}, {"classes", encoding.classes}};
  }
  std::ifstream copy(test::SourcePath("tools/python/src/alea/encodings.json"));
  EXPECT_EQ(nlohmann::json::parse(copy), sizes);
}

}  // namespace
}  // namespace alea
