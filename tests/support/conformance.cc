#include "alea/tests/support/conformance.h"

#include <algorithm>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "alea/core/check/conformance.h"
#include "alea/core/game/action_space.h"
#include "alea/core/game/scene.h"
#include "alea/tests/support/helpers.h"

namespace alea::test {
namespace {

void ExpectDistinctNumbers(const ActionSpace& space, const Position& position) {
  LeafBatch leaf;
  position.Encode(leaf);
  std::vector<int> numbers(leaf.keys.size());
  space.NumberActions(leaf.features, leaf.keys, numbers.data());
  const std::set<int> distinct(numbers.begin(), numbers.end());
  ASSERT_EQ(distinct.size(), position.Actions().size()) << position.Text();
  if (distinct.empty()) return;
  ASSERT_GE(*distinct.begin(), 0) << position.Text();
  ASSERT_LT(*distinct.rbegin(), space.ActionShape().size) << position.Text();
}

void ExpectDistinctGestures(const SceneView& view, const Position& position) {
  const Scene scene = view.SceneOf(position);
  std::set<int> cells;
  for (const Scene::Thing& thing : scene.things) {
    ASSERT_TRUE(cells.insert(thing.cell).second && thing.cell < scene.columns * scene.rows);
  }
  std::set<std::tuple<int, int, std::string>> gestures;
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    const auto [from, to, label] = view.GestureOf(position, action);
    const bool is_pointed = from ? cells.contains(*from) && to : !label.empty();
    ASSERT_TRUE(is_pointed && gestures.emplace(from.value_or(-1), to.value_or(-1), label).second)
        << position.ActionText(action) << " in " << position.Text();
  }
}

// Up to and including the last position.
void ExpectViewsOfAGame(const Variant& variant, uint64_t index) {
  const std::unique_ptr<Position> position = StartOf(variant, 1, index);
  Rng rng(index);
  OutcomeList outcomes;
  while (!testing::Test::HasFatalFailure()) {
    if (const auto* space = variant.As<ActionSpace>()) ExpectDistinctNumbers(*space, *position);
    if (const auto* view = variant.As<SceneView>()) ExpectDistinctGestures(*view, *position);
    if (position->Actions().empty()) return;
    const size_t action = rng.Below(position->Actions().size());
    position->Outcomes(action, outcomes);
    position->Apply(action, outcomes[outcomes.Roll(rng)].outcome);
  }
}

}  // namespace

void ExpectConformance(const Variant& variant, int games) {
  const auto net = std::make_shared<SparseNet>(RandomModel(variant, 1));
  EXPECT_GT(CheckVariant(variant, games, 1, net), games);
  for (int index = 0; index < std::min(games, 3); ++index) ExpectViewsOfAGame(variant, index);
}

}  // namespace alea::test
