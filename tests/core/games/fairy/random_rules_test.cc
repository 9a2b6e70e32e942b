#include <array>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "alea/core/games/fairy/fairy_game.h"
#include "alea/core/rules/load_variant.h"
#include "alea/tests/support/conformance.h"
#include "alea/tests/support/helpers.h"

namespace alea::fairy {
namespace {

class RuleWriter {
 public:
  explicit RuleWriter(uint64_t seed) : rng_(seed) {}

  std::string Write() {
    const int files = 4 + static_cast<int>(rng_.Below(9));
    const int ranks = 5 + static_cast<int>(rng_.Below(6));
    Set("board.start", '"' + Start(files, ranks) + '"');
    Set("rules.max_plies", "120");
    for (const char* name : {"x", "y"}) {
      Set(fmt::format("pieces.{0}{0}", name),
          fmt::format("{{ letter = '{}', moves = '{}{}' }}", name, Moves(), Moves()));
    }
    Set("setup.name", Pick({"'standard'", "'standard'", "'chess960'", "'double-chess960'",
                            "'transcendental'", "'d-chess'", "'shecs'", "'shecs-nearest'"}));
    const std::string combat =
        Pick({"'certain'", "'certain'", "'riisfeldt'", "'wounds'", "'xd6h'"});
    Set("combat.name", combat);
    if (combat != "'certain'") Maybe("combat.on_miss", {"'attacker-dies'", "'attacker-wounded'"});
    if (!Maybe("turn.dice", {"1", "2", "3"})) {
      Maybe("rules.check", {"'respond'", "'move-king'", "'ignore'"});
    } else {
      Maybe("turn.moves", {"'one'"});
    }
    Maybe("pieces.king.moves", {"'N'", "'KD'", "'W'"});
    Maybe("pieces.pawn.moves", {"'fmFfceWifmnA'", "'fsW'"});
    Maybe("pawns.must_promote", {"false"});
    Maybe("pawns.double_step_from", {"''", "'2 3'"});
    Maybe("goal.stalemate", {"'win'", "'loss'", "'black'"});
    Maybe("goal.repetition", {"'win'", "'loss'"});
    Maybe("goal.clock_plies", {"0", "8"});
    Maybe("goal.checks", {"2"});
    Maybe("goal.extinction",
          {"{ pieces = 'pawn' }", "{ pieces = 'all', left = 2, answer = true }"});
    Maybe("goal.reach", {"{ piece = 'king', squares = 'c3', answer = true }",
                         "{ piece = 'pawn', squares = '3', count = 2 }"});
    Maybe("moves.must_capture", {"true"});
    Maybe("moves.may_check", {"false"});
    Maybe("moves.pass", {"'always'", "'when-stuck'"});
    return toml_;
  }

 private:
  std::string Pick(const std::vector<const char*>& choices) {
    return choices[rng_.Below(choices.size())];
  }
  void Set(const std::string& key, const std::string& value) {
    toml_ += fmt::format("{} = {}\n", key, value);
  }

  bool Maybe(const char* key, const std::vector<const char*>& values) {
    if (rng_.Below(5) > 0) return false;
    Set(key, Pick(values));
    return true;
  }

  std::string Moves() {
    std::string moves = Pick({"", "", "m", "c", "f", "b", "s", "fh"});
    return moves + Pick({"W", "F", "D", "N", "A", "C", "R", "B", "R2", "NN", "DD", "nN", "nA", "pR",
                         "gQ", "pB"});
  }

  std::string Start(int files, int ranks) {
    std::array<std::string, 2> armies;
    for (int file = 0; file < files; ++file) {
      const bool is_corner = file == 0 || file == files - 1;
      for (std::string& army : armies)
        army += file == files / 2 ? "k"
                : is_corner       ? "r"
                                  : Pick({"n", "b", "q", "x", "x", "y", "y"});
    }
    for (char& letter : armies[0]) letter ^= 'a' ^ 'A';
    std::string start = armies[1] + '/' + std::string(files, 'p') + '/';
    for (int rank = 4; rank < ranks; ++rank) start += std::to_string(files) + '/';
    return start + std::string(files, 'P') + '/' + armies[0] + " w KQkq - 0 1";
  }

  Rng rng_;
  std::string toml_;
};

class RandomRules : public testing::TestWithParam<int> {};

TEST_P(RandomRules, KeepEveryPromiseOfAGame) {
  constexpr int kFiles = 25;
  int played = 0;
  for (int seed = GetParam() * kFiles; seed < (GetParam() + 1) * kFiles; ++seed) {
    const std::string toml = RuleWriter(seed).Write();
    SCOPED_TRACE(toml);
    std::shared_ptr<const Variant> variant;
    try {
      variant = LoadStoredVariant(toml, "rules.toml");
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("rules.toml:"));
      continue;
    }
    ++played;
    EXPECT_EQ(LoadStoredVariant(variant->rules().toml, "the copy")->rules().toml,
              variant->rules().toml);
    EXPECT_NO_THROW(test::ExpectConformance(*variant, 1));
    test::ExpectRunningHashesAreFresh(test::GameOf<FairyGame>(*StartOf(*variant, 1, 0)), 1);
  }
  EXPECT_GT(played, kFiles * 2 / 3);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomRules, testing::Range(0, 6));

TEST(BuiltInVariants, KeepEveryPromiseUnderEveryCombatRule) {
  for (const char* game :
       {"capablanca", "los-alamos", "gardner", "shatranj", "knightmate", "horde", "racing-kings",
        "antichess", "king-of-the-hill", "three-check", "dice-chess"}) {
    for (const char* combat : {"certain", "riisfeldt", "wounds", "xd6h"}) {
      const std::string name = fmt::format("{}+{}", game, combat);
      EXPECT_NO_THROW(test::ExpectConformance(*LoadVariant(name, {"rules.max_plies=150"}), 1))
          << name;
    }
  }
}

}  // namespace
}  // namespace alea::fairy
