#include "alea/core/games/combat/combat.h"

#include <vector>

#include <gtest/gtest.h>

#include "alea/core/dice/outcome.h"
#include "alea/core/games/combat/criticals.h"
#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

Fraction F(uint64_t numerator, uint64_t denominator = 1) {
  return Fraction(numerator, denominator);
}

TEST(Fraction, ReadsWhatPeopleWrite) {
  for (const char* text : {"3/8", " 6 / 16", "0.375", ".375", "3.75e-1", "37.5%"}) {
    EXPECT_EQ(Fraction::Parse(text), F(3, 8)) << text;
  }
  for (const char* text : {"", "1/0", "-1", "nan", "1e99", "1/2/3", "0,5"}) {
    EXPECT_FALSE(Fraction::Parse(text)) << text;
  }
}

TEST(Rng, StoredSeedsKeepTheirMeaning) {
  // The first output of SplitMix64 from 0, as its authors give it.
  EXPECT_EQ(Rng(0).Next(), 0xE220A8397B1DCDAF);
  EXPECT_NE(Rng::For(1, 2, Stream::kDice).Next(), Rng::For(1, 2, Stream::kSetup).Next());
  EXPECT_NE(Rng::For(1, 2, Stream::kDice).Next(), Rng::For(2, 1, Stream::kDice).Next());
}

TEST(Riisfeldt, FollowsTheFormulaWhereThePrintedTablesSlip) {
  EXPECT_EQ(RiisfeldtChance(F(1), F(3)), F(420, 1680));
  EXPECT_EQ(RiisfeldtChance(F(3), F(15)), F(1, 6));
  EXPECT_EQ(RiisfeldtChance(F(15), F(5)), F(3, 4));
}

TEST(Riisfeldt, OneDieRoundsHalvesUpAndIsNeverCertain) {
  EXPECT_EQ(RiisfeldtChance(F(1), F(3), 6), F(2, 6));
  EXPECT_EQ(RiisfeldtChance(F(1), F(15), 6), F(1, 6));
  EXPECT_EQ(RiisfeldtChance(F(15), F(1), 6), F(5, 6));
  EXPECT_EQ(RiisfeldtChance(F(9), F(1), 2), F(1, 2));
}

TEST(Wounds, TwentyAlwaysHitsAndOneMay) {
  EXPECT_EQ(D20Attack{.needed = 30}.Odds().Chance(1), F(1, 20));
  EXPECT_EQ(D20Attack{.needed = 1}.Odds().Chance(1), F(1));
  EXPECT_EQ((D20Attack{30, 18, 3}.Odds().Chance(3)), F(3, 20));
}

TEST(Wounds, TraitsChangeTheRoll) {
  const Combatant shielded{.ac = 10, .shield = true};
  const Combatant thief{.weapon = FindWeapon("dagger"), .character_class = Class::kThief};
  EXPECT_EQ(D20Attack::Between(thief, shielded, false).Odds().Chance(1), F(1, 2));
  EXPECT_EQ(D20Attack::Between(thief, shielded, true).Odds().Chance(2), F(1, 2));
  EXPECT_EQ(D20Attack::Between({}, shielded, true).Odds().Chance(2), F(0));
  EXPECT_EQ(D20Attack::Between({.advantage = true}, shielded, false).Odds().Chance(0), F(1, 4));
  EXPECT_EQ(Combatant{.keen = true}.CriticalFrom(), 20);
  EXPECT_EQ((Combatant{.weapon = FindWeapon("axe"), .folk = Folk::kDwarf}.CriticalFrom()), 19);
  EXPECT_EQ((Combatant{.weapon = FindWeapon("sword"), .folk = Folk::kDwarf}.CriticalFrom()), 19);
  EXPECT_TRUE((Combatant{.weapon = FindWeapon("mace"), .folk = Folk::kHobbit}.NeedsTwoHands()));
}

TEST(Wounds, CriticalRangesHaveTheirKnownWorth) {
  constexpr uint64_t kPercent[] = {20, 40, 40, 80, 60, 120};
  constexpr uint64_t kDie[] = {5, 6, 6, 8, 7, 10};
  constexpr uint64_t kBonus[] = {1, 2, 2, 4, 3, 6};
  constexpr uint64_t kGainAt20[] = {1, 2, 3, 5, 5, 8};
  for (size_t i = 0; i < kCriticalRanges.size(); ++i) {
    const CriticalWorth worth = WorthOf(kCriticalRanges[i], 16);
    EXPECT_EQ(worth.gain, F(kPercent[i], 100));
    EXPECT_EQ(worth.die, F(kDie[i]));
    EXPECT_EQ(worth.bonus, F(kBonus[i]));
    EXPECT_EQ(WorthOf(kCriticalRanges[i], 20).gain, F(kGainAt20[i]));
  }
  EXPECT_EQ(WorthOf({18, 2}, 19).gain, F(2));
  EXPECT_EQ(WorthOf({18, 3}, 19).gain, F(7, 2));
}

TEST(Pools, ShowASixAtTheKnownRates) {
  constexpr double kChance[] = {0.167, 0.306, 0.421, 0.518, 0.598};
  for (int dice = 1; dice <= kMaxDice; ++dice) {
    EXPECT_NEAR(HighestDieChance(dice, 6).ToDouble(), kChance[dice - 1], 0.0005);
  }
}

TEST(Rolls, FitTheExactOdds) {
  Rng rng(7);
  for (const DamageOdds& odds : {PoolOdds(1, 5), PoolOdds(4, 2), HitOrMiss(F(1, 16)),
                                 D20Attack{12, 18, 3, false, true}.Odds()}) {
    OutcomeList outcomes;
    outcomes.Reset(odds.total);
    for (int damage = 0; damage <= kMaxDamage; ++damage) {
      outcomes.Add(Outcome::Damage(damage), odds.weights[damage]);
    }
    std::vector<double> expected;
    for (const Branch& branch : outcomes) expected.push_back(outcomes.Chance(branch).ToDouble());
    std::vector<double> counts(outcomes.size());
    for (int i = 0; i < 200'000; ++i) ++counts[outcomes.Roll(rng)];
    EXPECT_TRUE(test::FitsDistribution(counts, expected));
  }
}

}  // namespace
}  // namespace alea
