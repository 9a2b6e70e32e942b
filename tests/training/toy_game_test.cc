#include <gtest/gtest.h>

#include "alea/core/rules/load_variant.h"
#include "alea/service/learner/learning_loop.h"
#include "alea/tests/support/helpers.h"
#include "alea/training/run/recipe.h"

namespace alea {
namespace {

class Duel : public testing::TestWithParam<const char*> {};

// Two kings stand side by side, and each attack succeeds with chance p. To walk away draws, so both
// attack until one falls. The mover's value is then v = p - (1 - p) v, or p / (2 - p). The
// pawns are there only because bare kings are a draw.
TEST_P(Duel, IsLearnedToItsExactValue) {
  const test::TempFolder temp;
  std::vector<std::string> rules = {
      "rules.check=ignore", "rules.max_plies=10",
      "setup.file=" + temp.Write("duel.epd", "8/8/7p/3kK2P/8/8/8/8 w - -\n")};
  const auto pieces = {"pawn", "knight", "bishop", "rook", "queen", "king"};
  for (const char* attacker : pieces) {
    for (const char* defender : pieces) {
      rules.push_back(fmt::format("combat.odds.{}.{}=0.75", attacker, defender));
    }
  }
  const auto variant = LoadVariant("book+table", rules);
  LearnOptions options{.variant = *variant, .run = temp.path() / "run", .seed = 1, .games = 3000};
  SetPlayer(GetParam(), options.recipe);
  for (const auto& [key, value] : {std::pair("net.width", "32"),
                                   {"train.first_batch", "64"},
                                   {"search.random_plies", "0"},
                                   {"metrics.strength_share", "0"}}) {
    options.recipe.Set(key, {.text = value});
  }
  LeafBatch start;
  StartOf(*variant, 1, 0)->Encode(start);
  Predictions answer;
  Learn(options, {}).net->Evaluate(start, answer);
  EXPECT_NEAR(answer.mover_values[0], 0.75 / (2 - 0.75), 0.03);
}

INSTANTIATE_TEST_SUITE_P(Players, Duel, testing::Values("mcts", "minimax:nodes=50"));

}  // namespace
}  // namespace alea
