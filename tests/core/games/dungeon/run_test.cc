#include <map>

#include "alea/core/game/run_view.h"
#include "alea/core/games/dungeon/explorer.h"
#include "alea/core/games/dungeon/run_position.h"
#include "alea/core/search/agent.h"
#include "alea/core/search/search_config.h"
#include "alea/tests/core/games/dungeon/scenario.h"

namespace alea::dungeon {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Runs in which the party finds nothing but what a test lays out.
class DungeonRun : public testing::Test {
 protected:
  static std::vector<std::string> Bare() {
    return {"run.explorer=thorough",
            "rooms.battle={loot=0, gold=7}",
            "rooms.boss={loot=0, treasures=0}",
            "rooms.bonus.chests=0",
            "rooms.secret={items=0, chests=0}",
            "rooms.tavern={wares=0, recruits=0, heal_price=9999}",
            "units.hero.slots=1"};
  }

  // A battle of the given text in the first battle room of a floor, or in its boss's.
  std::unique_ptr<Position> At(RoomType type, int floor, const std::string& battle) const {
    const Floor map(rules_, 1, floor);
    const auto room =
        std::ranges::find(map.places(), type, &Floor::Place::type) - map.places().begin();
    std::string cleared = "0";
    for (int earlier = 1; earlier < room; ++earlier) cleared += fmt::format(",{}", earlier);
    return variant_->Parse(fmt::format("{} {} room={} seed=1 floor={} at={} cleared={}", kOpenRoom,
                                       battle, Name(type), floor, room, cleared));
  }

  ItemId Item(std::string_view name) const { return IdOf(rules_.items, name, "item"); }

  std::shared_ptr<const Variant> variant_ = LoadVariant("pawngeon", Bare());
  const Rules& rules_ = RulesOf(*variant_);
};

TEST_F(DungeonRun, AlliesHpMpItemsAndGoldCarryOnButCopiesDoNot) {
  const auto run = At(RoomType::kBattle, 1,
                      "w gold=1/2 w:hero@a1,hp=2,mp=7,items=sword w:hero@c5,copy w:ogre@e5,hp=1 "
                      "w:knight@g5,copy b:bat@a2 mana-potion@j10 dagger@j9");
  PlaySteps(*run, "a1a2");
  EXPECT_EQ(run->EpisodeResult(), Result::kWhiteWins);
  EXPECT_FALSE(run->Judge().IsOver());
  EXPECT_EQ(run->ToAct(), Player::kWhite);
  EXPECT_THAT(run->Text(),
              testing::ContainsRegex("w:hero@[a-j0-9]+,hp=2/4,mp=8,items=sword.mana-potion "));
  EXPECT_THAT(run->Text(), testing::ContainsRegex("w:ogre@[a-j0-9]+,hp=1/2 "));
  EXPECT_THAT(run->Text(), HasSubstr("gold=10/0"));
  EXPECT_THAT(run->Text(), Not(HasSubstr("copy")));
  run->Apply(run->Actions().size() - 1, Outcome::None());
  EXPECT_EQ(run->EpisodeResult(), Result::kUnfinished);
}

TEST_F(DungeonRun, ACopyThatIsTheLastHeroGoesOn) {
  const auto run = At(RoomType::kBattle, 1, "w w:hero@a1,hp=3,items=sword,copy b:bat@a2");
  PlaySteps(*run, "a1a2");
  EXPECT_THAT(run->Text(), HasSubstr(",hp=3/4,mp=5,items=sword "));
}

TEST_F(DungeonRun, AfterADrawTheMonstersLeaveWithNoLoot) {
  const auto run =
      At(RoomType::kBattle, 1, "w ply=199 gold=0/5 w:hero@a1,items=sword b:bat@j10,items=elixir");
  PlaySteps(*run, "a1a2");
  EXPECT_EQ(run->EpisodeResult(), Result::kDraw);
  EXPECT_FALSE(run->Judge().IsOver());
  EXPECT_THAT(run->Text(), Not(HasSubstr("gold=")));
}

TEST_F(DungeonRun, ADrawWithABossStallsTheRun) {
  const auto run = At(RoomType::kBoss, 2, "w ply=199 w:hero@a1 b:troll@j10");
  PlaySteps(*run, "a1a2");
  EXPECT_EQ(run->Judge().result, Result::kDraw);
  EXPECT_STREQ(run->Judge().reason, "stalled");
  EXPECT_EQ(variant_->As<RunView>()->Progress(*run).floors_survived, 1);
}

TEST_F(DungeonRun, ADrawAfterTheBossHasFallenDoesNot) {
  const auto run = At(RoomType::kBoss, 2, "w ply=199 w:hero@a1 b:bat@j10 sword@c3");
  PlaySteps(*run, "a1a2");
  EXPECT_FALSE(run->Judge().IsOver());
  EXPECT_EQ(variant_->As<RunView>()->Progress(*run).floors_survived, 2);
  EXPECT_THAT(run->Draw(false), HasSubstr("From the boss room: +sword\n"));
}

TEST_F(DungeonRun, ABossLeadsToTheNextFloorAndTheLastToVictory) {
  for (const int floor : {4, 5}) {
    const auto run = At(RoomType::kBoss, floor, "w w:hero@a1 b:bone-lord@a2");
    PlaySteps(*run, "a1a2");
    EXPECT_EQ(variant_->As<RunView>()->Progress(*run).floors_survived, floor);
    EXPECT_STREQ(run->Judge().reason, floor == 5 ? "dungeon-cleared" : "");
    EXPECT_EQ(run->Actions().empty(), floor == 5);
  }
}

TEST_F(DungeonRun, DeathEndsItAndNamesTheKillerAndTheItemsHeld) {
  const auto run =
      At(RoomType::kBattle, 3, "b w:hero@a1,hp=1,items=sword+elixir w:queen@j1 b:imp@a4");
  PlaySteps(*run, "cast:hex:a4a1");
  const RunProgress progress = variant_->As<RunView>()->Progress(*variant_->Parse(run->Text()));
  EXPECT_EQ(run->Judge().result, Result::kBlackWins);
  EXPECT_EQ(progress.floors_survived, 2);
  EXPECT_EQ(progress.killer, "imp");
  EXPECT_THAT(progress.items, ElementsAre("elixir", "sword"));
}

TEST_F(DungeonRun, ATavernSellsHealingItemsAndAlliesForGold) {
  Rules rules = rules_;
  rules.heal_price = 3;
  Party party = NewParty(rules);
  party.hero.hp = 2;
  party.gold = 2 * 3 + 18 + 12 + 1;
  Room tavern{.wares = {Item("dagger"), Item("sword"), Item("devils-rose")},
              .recruits = {IdOf(rules.units, "queen", "unit"), IdOf(rules.units, "king", "unit")}};
  tavern.state.room = RoomType::kTavern;
  Trade(rules, tavern, party);
  EXPECT_EQ(party.hero.hp, 4);
  EXPECT_THAT(InventoryOf(party.hero), ElementsAre(Item("sword")));
  EXPECT_EQ(rules.units[party.allies.back().kind].name, "king");
  EXPECT_EQ(party.gold, 1);
}

TEST_F(DungeonRun, ASpiritTradesMaximumHpForAnItemIfEnoughIsLeft) {
  Party party = NewParty(rules_);
  Trade(rules_, {.deal = Item("devils-rose")}, party);
  EXPECT_TRUE(party.hero.worn.empty());
  Trade(rules_, {.deal = Item("crown-of-death")}, party);
  EXPECT_THAT(InventoryOf(party.hero), ElementsAre(Item("crown-of-death")));
  EXPECT_EQ(party.hero.max_hp, 3);
  EXPECT_EQ(party.hero.hp, 3);
}

TEST_F(DungeonRun, AThoroughExplorerSeesEveryRoomAndAHastyOneFewer) {
  std::map<Explorer, int> visits;
  for (int seed = 0; seed < 100; ++seed) {
    const Floor floor(rules_, seed, 1);
    for (const Explorer explorer : {Explorer::kThorough, Explorer::kHasty}) {
      RoomSet cleared = 0;
      for (int room = 0; room != 8; ++visits[explorer]) {
        cleared |= RoomBit(room);
        room = ClosedRooms(explorer, floor, room, cleared).front();
      }
    }
  }
  EXPECT_EQ(visits[Explorer::kThorough], 800);
  EXPECT_LT(visits[Explorer::kHasty], 800);
}

std::unique_ptr<Agent> Bot(const Variant& variant, int depth) {
  if (depth == 0) return std::make_unique<RandomAgent>();
  return variant.MakeAgent({.algorithm = MinimaxOptions{.depth = depth}, .heuristic = "pawngeon"});
}

// Plays a run against the original bot, and shows `visit` the start of every battle.
template <typename Visit>
std::unique_ptr<Position> PlayRun(const Variant& variant, int index, int hero_depth, Visit visit) {
  const std::array agents = {Bot(variant, hero_depth), Bot(variant, 2)};
  std::unique_ptr<Position> position = StartOf(variant, 7, index);
  const auto& run = dynamic_cast<const RunPosition&>(*position);
  Rng rng(index);
  Decision decision;
  OutcomeList outcomes;
  while (!run.Judge().IsOver()) {
    if (RunGame::InBattle(run.state()) && run.state().room.plies == 0) visit(run);
    agents[Index(run.ToAct())]->Decide({run, rng, {}}, decision);
    run.Outcomes(decision.action, outcomes);
    position->Apply(decision.action, outcomes[outcomes.Roll(rng)].outcome);
  }
  return position;
}

TEST(DungeonRuns, OneSeedGivesOneDungeonWhateverTheAgentsDo) {
  const auto variant = LoadVariant("pawngeon");
  std::map<std::pair<int, int>, std::string> rooms;
  int compared = 0;
  for (const int depth : {1, 2, 3}) {
    PlayRun(*variant, 0, depth, [&](const RunPosition& run) {
      EXPECT_EQ(variant->Parse(run.Text())->Text(), run.Text());
      State room = run.state().room;
      for (const Tile tile : Tiles(room.Team(Player::kWhite))) room.TakeUnit(tile);
      room.gold = {};
      const std::string text = FormatBattle(run.game().rules(), room);
      const auto [entry, is_new] =
          rooms.try_emplace({run.run().floor.number(), run.run().room}, text);
      EXPECT_EQ(entry->second, text);
      compared += is_new ? 0 : 1;
    });
  }
  EXPECT_GE(compared, 10);
}

TEST(DungeonRuns, TheRestOfTheDungeonCannotChangeADecision) {
  const auto variant = LoadVariant("pawngeon", {"run.explorer=thorough"});
  const auto room_variant = LoadVariant("pawngeon-room");
  const auto run = StartOf(*variant, 1, 0);
  const auto room = room_variant->Parse(run->Text().substr(0, run->Text().find(" seed=")));
  const auto decide = [](const Variant& game, const Position& position) {
    Rng rng(1);
    Decision decision;
    game.MakeAgent({.algorithm = MctsOptions{}, .budget = {.nodes = 100}, .heuristic = "rollout"})
        ->Decide({position, rng, {}}, decision);
    return std::pair(decision.action, decision.white_value);
  };
  EXPECT_EQ(decide(*variant, *run), decide(*room_variant, *room));
}

TEST(DungeonRuns, TheOriginalBotFinishesSomeAndMostlyFallsDeepDownAndRandomPlayNone) {
  const auto variant = LoadVariant("pawngeon");
  constexpr int kRuns = 60;
  std::array<int, 6> ends{};
  for (int index = 0; index < kRuns; ++index) {
    const auto ignore = [](const RunPosition&) {};
    ++ends[variant->As<RunView>()->Progress(*PlayRun(*variant, index, 2, ignore)).floors_survived];
    EXPECT_LT(
        variant->As<RunView>()->Progress(*PlayRun(*variant, index, 0, ignore)).floors_survived, 3);
  }
  EXPECT_GE(ends[5], kRuns * 5 / 100);
  EXPECT_LE(ends[5], kRuns * 40 / 100);
  EXPECT_GT(ends[3] + ends[4], 2 * (ends[0] + ends[1]));
}

}  // namespace
}  // namespace alea::dungeon
