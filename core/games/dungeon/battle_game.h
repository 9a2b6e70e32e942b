#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "alea/core/game/game.h"
#include "alea/core/games/dungeon/attack.h"
#include "alea/core/games/dungeon/attack_tables.h"
#include "alea/core/games/dungeon/draw.h"
#include "alea/core/games/dungeon/encoder.h"
#include "alea/core/games/dungeon/movegen.h"
#include "alea/core/games/dungeon/notation.h"
#include "alea/core/games/dungeon/run_encoder.h"

namespace alea::dungeon {

// The room that `BattleGame::Start` generates.
struct RoomSetup {
  int floor = 1;
  RoomType type = RoomType::kBattle;
  // How many the hero has found on the way there.
  int treasures = 0;
};

// One battle in one room.
class BattleGame {
 public:
  using State = dungeon::State;
  using Action = dungeon::Action;
  static constexpr int kMaxActions = kMaxBattleActions;
  static constexpr int kMaxFeatures = kMaxBattleFeatures;

  BattleGame(Rules rules, RoomSetup setup)
      : rules_(std::move(rules)), setup_(setup), encoder_(rules_) {}

  const Rules& rules() const { return rules_; }

  State Start(Rng& rng) const;
  static Player ToAct(const State& state) { return state.mover; }
  static uint64_t Hash(const State& state) { return state.Hash(); }
  static int ReversiblePlies(const State& /*state*/) { return 0; }

  Verdict Judge(const State& state) const {
    const Verdict victory = Victory(rules_, state);
    return !victory.IsOver() && state.plies >= rules_.max_plies ? kDrawByLength : victory;
  }

  void LegalActions(const State& state, Actions& actions) const {
    GenerateActions(rules_, state, actions);
  }

  void Outcomes(const State& state, Action action, OutcomeList& outcomes) const {
    if (action.IsAttack()) {
      AttackOutcomes(rules_, state, action, outcomes);
    } else {
      outcomes.SetCertain(Outcome::None());
    }
  }

  void Apply(State& state, Action action, Outcome outcome) const;

  // Attacks and hostile effects on an enemy: on a hero first, then by the victim's points per HP.
  int Urgency(const State& state, Action action) const {
    if (action.verb() == Verb::kMove) return 0;
    return UrgencyOfOther(state, action);
  }

  std::vector<AttackTable> AttackTables() const { return AttackTablesOf(rules_); }

  static const Encoding& encoding() { return DungeonEncoding(); }
  int Features(const State& state, uint16_t* features) const {
    return encoder_.Features(rules_, state, features);
  }
  void PolicyKeys(const State& state, std::span<const Action> actions, PolicyKey* keys) const {
    encoder_.Keys(rules_, state, actions, keys);
  }

  State ParseState(std::string_view text) const { return ParseBattle(rules_, text); }
  std::string FormatState(const State& state) const { return FormatBattle(rules_, state); }
  std::string FormatAction(const State& /*state*/, Action action) const {
    return dungeon::FormatAction(rules_, action);
  }
  std::string Draw(const State& state, bool colour) const {
    return DrawRoom(rules_, state, colour);
  }

 private:
  int UrgencyOfOther(const State& state, Action action) const;

  Rules rules_;
  RoomSetup setup_;
  Encoder encoder_;
};

static_assert(Playable<BattleGame>);

}  // namespace alea::dungeon
