#include <map>

#include "alea/core/game/run_view.h"
#include "alea/core/games/dungeon/floor.h"
#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using testing::HasSubstr;

std::string StartWith(const std::string& trial) {
  return StartOf(*LoadVariant("pawngeon", {"run.trial=" + trial}), 1, 0)->Draw(false);
}

TEST(DungeonTrials, GiveTheHeroAnItemASpellOrAnAlly) {
  EXPECT_THAT(StartWith("items.lance"), HasSubstr("lance"));
  EXPECT_THAT(StartWith("spells.doom"), HasSubstr("doom: 5 MP"));
  EXPECT_THAT(StartWith("units.squire"), HasSubstr("squire"));
  EXPECT_THAT([] { StartWith("items.swrod"); }, test::Refuses("'sword'"));
  EXPECT_THAT([] { StartWith("sword"); }, test::Refuses("items.NAME"));
  EXPECT_THAT([] { StartWith("units.hero"); }, test::Refuses("run.hero"));
}

TEST(DungeonTrials, AMonsterIsAddedToRoomsThatAreOtherwiseTheSame) {
  const auto plain = LoadVariant("pawngeon");
  const auto tried = LoadVariant("pawngeon", {"run.trial=units.rat"});
  const auto room_of = [](const Variant& variant, int floor) {
    return Floor(RulesOf(variant), 3, floor).Generate(RulesOf(variant), 8).state;
  };
  State with = room_of(*tried, 1);
  const TileSet added = with.Units() ^ room_of(*plain, 1).Units();
  ASSERT_EQ(Count(added), 1);
  EXPECT_EQ(RulesOf(*tried).units[with.TakeUnit(Lowest(added)).kind].name, "rat");
  EXPECT_EQ(with.Hash(), room_of(*plain, 1).Hash());
  // No rat lives that deep.
  EXPECT_EQ(room_of(*tried, 4).Hash(), room_of(*plain, 4).Hash());
}

TEST(DungeonTrials, AllButTheHeroHaveOneOrAReason) {
  const auto variant = LoadVariant("pawngeon");
  const std::vector<Trial> trials = variant->As<RunView>()->Trials();
  EXPECT_EQ(trials.size(), 199U);
  for (const Trial& trial : trials) {
    EXPECT_EQ(trial.obstacle, trial.name == "spark" ? "the hero knows it already" : "");
  }
}

// Leaves out where a thing is found, what it costs and what only dice would show.
TEST(DungeonContent, NoTwoEntriesPlayAlike) {
  const std::string toml = LoadVariant("pawngeon")->rules().toml;
  std::map<std::string, std::string> plays;
  std::string_view table;
  for (const std::string_view line : Split(toml, '\n')) {
    if (line.starts_with('[')) table = line;
    const size_t dot = line.find('.');
    if (dot == line.npos || (table != "[units]" && table != "[items]" && table != "[spells]"))
      continue;
    const std::string_view key = line.substr(dot + 1, line.find(' ') - dot - 1);
    constexpr std::array kIdle = {
        "weights", "treasure_weights", "price", "deal", "symbol", "points",   "ac",
        "attack",  "weapon",           "class", "dice", "keen",   "advantage"};
    if (std::ranges::count(kIdle, key) > 0) continue;
    plays[fmt::format("{}{}", table, line.substr(0, dot))] += line.substr(dot);
  }
  EXPECT_EQ(plays.size(), 200U);
  std::map<std::string, std::string> first_of;
  for (const auto& [name, play] : plays) {
    EXPECT_EQ(first_of.try_emplace(play, name).first->second, name);
  }
}

}  // namespace
}  // namespace alea::dungeon
