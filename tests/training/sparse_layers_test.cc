#include "alea/core/eval/sparse_layers.h"

#include <array>
#include <fstream>
#include <numeric>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "alea/core/eval/migration.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

TEST(SparseLayers, AreThoseOfThePythonPackage) {
  constexpr std::array kLayers = {"hidden", "value", "logit"};
  constexpr std::array kAxes = {"none", "feature", "slot", "class"};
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

TEST(Migration, KeepsAModelsAnswersUnderAnEncodingWithOtherIndices) {
  const auto variant = LoadVariant("chess960+wounds");
  const Model released = test::RandomModel(*variant, 1);
  // The next version has a new index of each kind, before all the others.
  const auto moved_up = [](int& count) {
    std::vector<int> sources(++count);
    std::iota(sources.begin(), sources.end(), -1);
    return sources;
  };
  Encoding next = variant->encoding();
  next.earlier.push_back(
      {next.version++, moved_up(next.features), moved_up(next.slots), moved_up(next.classes)});
  const Model migrated = Migrated(released, next);
  EXPECT_EQ(migrated.info.encoding_version, next.version);
  EXPECT_EQ(migrated.info.id, released.info.id);

  LeafBatch leaves;
  StartOf(*variant, 1, 0)->Encode(leaves);
  Predictions before;
  SparseNet(released).Evaluate(leaves, before);
  for (uint16_t& feature : leaves.features) ++feature;
  for (PolicyKey& key : leaves.keys) ++key.slot, ++key.action_class;
  leaves.features.push_back(0);
  ++leaves.feature_starts.back();
  Predictions after;
  SparseNet(migrated).Evaluate(leaves, after);
  EXPECT_EQ(after.mover_values, before.mover_values);
  EXPECT_EQ(after.logits, before.logits);
}

}  // namespace
}  // namespace alea
