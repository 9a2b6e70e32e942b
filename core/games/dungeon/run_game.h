#pragma once

#include <span>
#include <string>
#include <string_view>

#include "alea/core/games/dungeon/battle_game.h"
#include "alea/core/games/dungeon/choices.h"
#include "alea/core/games/dungeon/run_encoder.h"

namespace alea::dungeon {

inline constexpr Verdict kDungeonCleared = {Result::kWhiteWins, "dungeon-cleared"};
inline constexpr Verdict kStalled = {Result::kDraw, "stalled"};
// What search sees of that. A hero content with a draw would hide from every boss.
inline constexpr Verdict kOutOfTime = {Result::kBlackWins, "stalled"};

// A run as far as its player can see: the battle at hand, or the choices after it, up to the next
// closed door. A `RunPosition` knows the seed, and goes on from there.
class RunGame {
 public:
  using State = RunState;
  using Action = dungeon::Action;
  static constexpr int kMaxActions = kMaxBattleActions;
  static constexpr int kMaxFeatures = kMaxBattleFeatures + kMaxPartyFeatures;

  // `battle` must outlive it.
  explicit RunGame(const BattleGame& battle) : battle_(battle) {}

  const Rules& rules() const { return battle_.rules(); }

  static bool InBattle(const State& state) { return state.journey.phase == Phase::kBattle; }
  static bool IsHorizon(const State& state) { return state.journey.phase >= Phase::kDoors; }

  static Player ToAct(const State& state) { return state.room.mover; }
  static uint64_t Hash(const State& state);
  static int ReversiblePlies(const State& /*state*/) { return 0; }
  Verdict Judge(const State& state) const;

  void LegalActions(const State& state, Actions& actions) const {
    InBattle(state) ? battle_.LegalActions(state.room, actions)
                    : ListChoices(rules(), state, actions);
  }
  void Outcomes(const State& state, Action action, OutcomeList& outcomes) const {
    battle_.Outcomes(state.room, action, outcomes);
  }
  void Apply(State& state, Action action, Outcome outcome) const;
  // Goes on to the doors if the battle is over and the run is not.
  void EndBattle(State& state) const;
  int Urgency(const State& state, Action action) const {
    return battle_.Urgency(state.room, action);
  }

  static const Encoding& encoding() { return DungeonEncoding(); }
  int Features(const State& state, uint16_t* features) const {
    const int count = PartyFeatures(rules(), state, features);
    return InBattle(state) ? count + battle_.Features(state.room, features + count) : count;
  }
  void PolicyKeys(const State& state, std::span<const Action> actions, PolicyKey* keys) const {
    InBattle(state) ? battle_.PolicyKeys(state.room, actions, keys)
                    : ChoiceKeys(rules(), actions, keys);
  }

  // Without its seed, a run can start only as a lone battle. These serve a search's lines.
  State Start(Rng& rng) const { return {battle_.Start(rng)}; }
  State ParseState(std::string_view text) const { return {battle_.ParseState(text)}; }
  std::string FormatState(const State& state) const { return battle_.FormatState(state.room); }
  std::string FormatAction(const State& state, Action action) const {
    return InBattle(state) ? battle_.FormatAction(state.room, action)
                           : FormatChoice(rules(), action);
  }
  std::string Draw(const State& state, bool colour) const;

 private:
  const BattleGame& battle_;
};

static_assert(Playable<RunGame>);

}  // namespace alea::dungeon
