#include <fmt/ranges.h>

#include "alea/core/games/dungeon/run_position.h"
#include "alea/core/search/agent.h"
#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class DungeonChoices : public testing::Test {
 protected:
  // In the first floor's room of this type, with all rooms before it cleared.
  std::unique_ptr<Position> In(RoomType type, const std::string& things) const {
    for (uint64_t seed = 1;; ++seed) {
      const Floor map(RulesOf(*variant_), seed, 1);
      const auto place = std::ranges::find(map.places(), type, &Floor::Place::type);
      if (place == map.places().end()) continue;
      std::vector<int> cleared;
      while (std::ssize(cleared) < place - map.places().begin()) cleared.push_back(cleared.size());
      return variant_->Parse(fmt::format("{} w room={} {} seed={} floor=1 at={} cleared={}",
                                         kOpenRoom, Name(type), things, seed, cleared.size(),
                                         fmt::join(cleared, ",")));
    }
  }

  static std::vector<std::string> Offered(const Position& position) {
    std::vector<std::string> texts(position.Actions().size());
    for (size_t i = 0; i < texts.size(); ++i) texts[i] = position.ActionText(i);
    return texts;
  }

  const std::shared_ptr<const Variant> variant_ = LoadVariant("pawngeon");
};

TEST_F(DungeonChoices, ATavernOffersWhatTheGoldPaysFor) {
  const auto run = In(RoomType::kTavern,
                      "gold=33/0 w:hero@e1,hp=3 phase=shop wares=devils-rose+sword+sword "
                      "recruits=queen+king");
  EXPECT_THAT(Offered(*run), ElementsAre("heal", "buy:sword", "hire:king", "leave"));
  PlaySteps(*run, "buy:sword heal");
  EXPECT_THAT(Offered(*run), ElementsAre("hire:king", "leave"));
  EXPECT_THAT(run->Draw(false), HasSubstr("hire king for 12 gold"));
  PlaySteps(*run, "hire:king");
  EXPECT_THAT(run->Text(), testing::AllOf(HasSubstr("w:hero@e1,items=sword"), HasSubstr("w:king@"),
                                          Not(HasSubstr("gold=")), HasSubstr("phase=doors")));
}

TEST_F(DungeonChoices, TheAgentMayTakeADealThatTheExplorerWouldNot) {
  const auto run = In(RoomType::kSpirit, "w:hero@e1 phase=shop deal=devils-rose");
  EXPECT_THAT(Offered(*run), ElementsAre("leave", "deal:devils-rose"));
  PlaySteps(*run, "deal:devils-rose");
  EXPECT_THAT(run->Text(), HasSubstr("w:hero@e1,hp=2/2,items=devils-rose"));
  const auto frail = In(RoomType::kSpirit, "w:hero@e1,hp=2/2 phase=shop deal=devils-rose");
  EXPECT_THAT(Offered(*frail), ElementsAre("leave"));
}

TEST_F(DungeonChoices, ABattleEndsAtTheStairsAndRestComesBeyondThem) {
  const auto run = In(RoomType::kBoss, "w:hero@a1,hp=1,items=troll-blood b:bone-lord@a2");
  PlaySteps(*run, "a1a2");
  EXPECT_THAT(Offered(*run), ElementsAre("stairs"));
  EXPECT_THAT(run->Text(), HasSubstr("phase=doors last=won"));
  PlaySteps(*run, "stairs");
  EXPECT_THAT(run->Text(), testing::AllOf(HasSubstr("floor=2"), Not(HasSubstr("hp=1/"))));
}

TEST_F(DungeonChoices, OneOfSeveralDoorsIsChosenAndThenOpened) {
  std::unique_ptr<Position> run;
  for (int index = 0; !run || run->Text().find("room=start") == std::string::npos; ++index) {
    run = StartOf(*variant_, 1, index);
  }
  ASSERT_THAT(Offered(*run), ElementsAre("door:1:secret", StartsWith("door:2:")));
  run->Apply(1, Outcome::None());
  EXPECT_THAT(run->Text(), HasSubstr("phase=threshold to=2"));
  PlaySteps(*run, "enter");
  EXPECT_THAT(run->Text(), Not(HasSubstr("room=start")));
}

TEST_F(DungeonChoices, FieldsThatDoNotFitThePhaseAreRefused) {
  const auto refuses = [&](RoomType type, const char* fields, const char* reason) {
    EXPECT_THAT([&] { In(type, fmt::format("w:hero@e1 {}", fields)); }, test::Refuses(reason));
  };
  refuses(RoomType::kTavern, "phase=doors wares=sword", "wares= does not go");
  refuses(RoomType::kTavern, "phase=threshold to=0", "closed door");
  refuses(RoomType::kTavern, "phase=nap", "shop, doors or threshold");
  refuses(RoomType::kBattle, "phase=shop", "no such choice");
  refuses(RoomType::kBattle, "b:bat@a9 last=won", "last= does not go");
}

// It knows that a horizon is as good as the hero's HP, and would take any battle for a win.
struct Thrift {
  const Rules& rules;

  float WhiteValue(const RunState& state) const {
    const int hp = state.room.UnitAt(Lowest(Heroes(rules, state.room))).hp;
    return RunGame::IsHorizon(state) ? 0.1f * static_cast<float>(hp) : -0.5f;
  }
};

TEST_F(DungeonChoices, BothSearchesStopAtTheDoorsAndWeighWhatIsCarriedThere) {
  // An attack wins too, but the thorns cost an HP.
  const auto position = In(RoomType::kBattle, "w:hero@a1 b:hedgehog@a2");
  const auto& run = dynamic_cast<const RunPosition&>(*position);
  const auto check = [&](auto search) {
    Thrift thrift = {run.game().rules()};
    Rng rng(1);
    Decision decision;
    search.Search(thrift, run.state(), run.history(), rng, {}, decision);
    EXPECT_EQ(run.ActionText(decision.action), "cast:spark:a1a2");
    EXPECT_NEAR(decision.white_value, 0.4, 1e-3);
  };
  check(Minimax<RunGame, Thrift>(run.game(), {.depth = 3}, {}));
  check(Mcts<RunGame>(run.game(), {.noise = 0}, {.nodes = 200}, false));
}

TEST(DungeonTraits, ThornsDrainPowerWardAndBounty) {
  EXPECT_EQ(Scenario("w w:hero@a1 b:hedgehog@a2 b:bat@j9").Play("a1a2").Things(),
            "w:hero@a2,hp=3/4,mp=5 b:bat@j9");
  EXPECT_EQ(Scenario("w w:hero@a1 b:hedgehog@b3 b:bat@j9").Play("a1b3").Things(),
            "w:hero@b3,mp=5 b:bat@j9");
  EXPECT_EQ(Scenario("w w:hero@a1,hp=2,items=vampire-fang+wizards-hat b:golem@a3")
                .Play("cast:siphon:a1a3")
                .Things(),
            "w:hero@a1,hp=3/4,mp=0,items=vampire-fang+wizards-hat b:golem@a3,hp=1/3");
  EXPECT_EQ(
      Scenario("b w:hero@a1,items=plate-armour b:warlock@a3").Play("cast:lightning:a3a1").Things(),
      "w:hero@a1,hp=3/4,items=plate-armour b:warlock@a3,mp=2");
  EXPECT_EQ(Scenario("w w:hero@a1,items=midas-glove b:bat@a2").Play("a1a2").state().gold[0], 2);
}

}  // namespace
}  // namespace alea::dungeon
