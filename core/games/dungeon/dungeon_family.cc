#include "alea/core/games/dungeon/dungeon_family.h"

#include <memory>
#include <span>
#include <utility>

#include "alea/core/games/dungeon/draw_floor.h"
#include "alea/core/games/dungeon/evaluators.h"
#include "alea/core/games/dungeon/read_rules.h"
#include "alea/core/games/dungeon/run_notation.h"
#include "alea/core/games/dungeon/run_position.h"
#include "alea/core/games/dungeon/scene.h"
#include "alea/core/search/game_variant.h"

namespace alea::dungeon {
namespace {

constexpr std::string_view kRoomGame = "pawngeon-room";
constexpr std::string_view kRunGame = "pawngeon";

class RoomVariant : public GameVariant<BattleGame, Pawngeon, Material>,
                    public SceneView,
                    public ActionSpace {
 public:
  using GameVariant::GameVariant;

  std::string_view DefaultAgent(Player player) const override {
    return player == Player::kBlack ? "minimax:depth=2,eval=pawngeon" : "";
  }
  Rolls WidestRoll() const override {
    return game().rules().combat == CombatRule::kCertain ? Rolls::kNone : Rolls::kNarrow;
  }

  Scene SceneOf(const Position& position) const override {
    return SceneOfRoom(game().rules(), AsBattle(position).state());
  }
  Gesture GestureOf(const Position& position, size_t action) const override {
    return GestureOfAction(game().rules(), AsBattle(position).actions()[action]);
  }

  Shape ActionShape() const override { return BattleActionShape(game().rules()); }
  void NumberActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                     int* numbers) const override {
    NumberBattleActions(features, keys, numbers);
  }

 private:
  static const GamePosition<BattleGame>& AsBattle(const Position& position) {
    return static_cast<const GamePosition<BattleGame>&>(position);
  }
};

class RunVariant final : public RoomVariant, public RunView {
 public:
  using RoomVariant::RoomVariant;

  RunProgress Progress(const Position& position) const override {
    return static_cast<const RunPosition&>(position).Progress();
  }

  Scene SceneOf(const Position& position) const override {
    const Run& run = static_cast<const RunPosition&>(position).run();
    Scene scene = RoomVariant::SceneOf(position);
    if (!run.journal.empty()) scene.notes.push_back(run.journal);
    scene.notes.push_back(DrawFloor(game().rules(), run, /*colour=*/false));
    return scene;
  }

  std::unique_ptr<Position> Start(Rng& rng) const override {
    const uint64_t seed = rng.Next();
    Run run{seed, Floor(game().rules(), seed, 1)};
    const State battle = FirstBattle(game().rules(), run);
    return std::make_unique<RunPosition>(game(), std::move(run), battle);
  }

 protected:
  std::unique_ptr<Position> ParseWithinLimit(std::string_view text) const override {
    auto [run, battle] = ParseRun(game().rules(), text);
    return std::make_unique<RunPosition>(game(), std::move(run), battle);
  }
};

RoomSetup ReadRoomSetup(Settings& settings, int floors) {
  RoomSetup setup;
  // On the middle floor either team can win by playing better.
  setup.floor = static_cast<int>(settings.Int("setup.floor", (floors + 1) / 2, 1, floors));
  setup.type = settings.ChoiceOf("setup.room", RoomType::kBattle, std::span(kRoomNames).first(2));
  setup.treasures = static_cast<int>(settings.Int("setup.treasures", setup.floor - 1, 0, 100));
  return setup;
}

std::unique_ptr<Variant> Compile(const VariantRequest& request) {
  Rules rules = ReadRules(request.combat, request.settings);
  if (request.setup == kRunGame) {
    return std::make_unique<RunVariant>(BattleGame(std::move(rules), {}));
  }
  const RoomSetup setup = ReadRoomSetup(request.settings, rules.floors);
  return std::make_unique<RoomVariant>(BattleGame(std::move(rules), setup));
}

}  // namespace

Family DungeonFamily() {
  return {.setups = {{kRoomGame, "one battle of the roguelike, on setup.floor in a setup.room"},
                     {kRunGame, "a whole run of a chess roguelike (after Adrien Pavao)"}},
          .combats = {CombatRule::kCertain, CombatRule::kRiisfeldt, CombatRule::kWounds,
                      CombatRule::kXd6h},
          .compile = Compile};
}

}  // namespace alea::dungeon
