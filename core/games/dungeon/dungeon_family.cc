#include "alea/core/games/dungeon/dungeon_family.h"

#include <memory>
#include <span>
#include <utility>

#include "alea/core/games/dungeon/battle_agent.h"
#include "alea/core/games/dungeon/draw_floor.h"
#include "alea/core/games/dungeon/read_rules.h"
#include "alea/core/games/dungeon/room_variant.h"
#include "alea/core/games/dungeon/run_notation.h"
#include "alea/core/games/dungeon/run_position.h"
#include "alea/core/games/dungeon/trials.h"

namespace alea::dungeon {
namespace {

// The weight of all later battles in a position's value, beside the one at hand. At 1 a hero that
// never clears the dungeon would have nothing to learn from, nor any reason to finish an easy
// battle.
constexpr float kLaterBattles = 0.9f;

class RunVariant final : public RoomVariant, public RunView {
 public:
  using RoomVariant::RoomVariant;

  RunProgress Progress(const Position& position) const override {
    return AsRun(position).Progress();
  }
  float Discount() const override {
    return dungeon_rules().explorer == Explorer::kAgent ? kLaterBattles : 0;
  }
  bool TeachesWholeRuns(const RuleSet& learned) const override {
    return learned.setup == kRunGame &&
           learned.toml.find("\nexplorer = \"agent\"\n") != std::string::npos;
  }
  std::vector<Trial> Trials() const override { return TrialsOf(dungeon_rules()); }

  Scene SceneOf(const Position& position) const override {
    const Run& run = AsRun(position).run();
    Scene scene = SceneOfRoom(dungeon_rules(), AsRun(position).state().room);
    if (!run.journal.empty()) scene.notes.push_back(run.journal);
    scene.notes.push_back(DrawFloor(dungeon_rules(), run, /*colour=*/false));
    return scene;
  }
  Gesture GestureOf(const Position& position, size_t index) const override {
    const Action action = AsRun(position).actions()[index];
    if (action.verb() == Verb::kChoose) return {.label = DescribeChoice(dungeon_rules(), action)};
    return GestureOfAction(dungeon_rules(), action);
  }
  void NumberActions(std::span<const uint16_t> features, std::span<const PolicyKey> keys,
                     int* numbers) const override {
    if (keys.empty() || !ChoiceNumber(keys[0])) return NumberBattleActions(features, keys, numbers);
    for (const PolicyKey key : keys) *numbers++ = ChoiceNumber(key).value_or(0);
  }

  std::unique_ptr<Position> Start(Rng& rng) const override {
    const uint64_t seed = rng.Next();
    Run run{seed, Floor(dungeon_rules(), seed, 1)};
    const RunState state = BeginRun(dungeon_rules(), run);
    return std::make_unique<RunPosition>(run_game_, std::move(run), state);
  }

  std::unique_ptr<Agent> MakeAgent(const SearchConfig& config) const override {
    if (config.whole_run) return NetAgent(run_game_, config);
    return std::make_unique<BattleAgent>(game(), RoomVariant::MakeAgent(config));
  }

 protected:
  std::unique_ptr<Position> ParseWithinLimit(std::string_view text) const override {
    auto [run, state] = ParseRun(dungeon_rules(), text);
    return std::make_unique<RunPosition>(run_game_, std::move(run), state);
  }

 private:
  static const RunPosition& AsRun(const Position& position) {
    return static_cast<const RunPosition&>(position);
  }
  const Rules& dungeon_rules() const { return game().rules(); }

  const RunGame run_game_{game()};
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
