#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "alea/core/game/game.h"
#include "alea/core/game/perft.h"
#include "alea/core/games/fairy/encoder.h"
#include "alea/core/games/fairy/fen.h"
#include "alea/core/games/fairy/judge.h"
#include "alea/core/games/fairy/movegen.h"
#include "alea/core/games/fairy/notation.h"
#include "alea/core/games/fairy/play.h"
#include "alea/core/games/fairy/setups.h"
#include "alea/core/games/fairy/square_values.h"
#include "alea/core/games/fairy/tactics.h"

namespace alea::fairy {

// Every board game that a rule file can describe: any size, pieces, goals and combat rule.
class FairyGame {
 public:
  using State = fairy::State;
  using Action = fairy::Action;
  static constexpr int kMaxActions = kMaxFairyActions;
  static constexpr int kMaxFeatures = kMaxFairyFeatures;

  FairyGame(Rules rules, StartSampler starts)
      : rules_(std::move(rules)),
        encoder_(rules_),
        square_values_(SquareValuesOf(rules_)),
        starts_(std::move(starts)) {}

  const Rules& rules() const { return rules_; }
  const Indices& indices() const { return encoder_.indices(); }
  const SquareValues& square_values() const { return square_values_; }

  State Start(Rng& rng) const { return starts_(rules_, rng); }
  static Player ToAct(const State& state) { return state.mover; }
  Verdict Judge(const State& state) const { return fairy::Judge(rules_, state); }
  static uint64_t Hash(const State& state) { return state.Hash(); }
  // The dice decide what can follow a state, so its return means nothing.
  int ReversiblePlies(const State& state) const {
    return rules_.dice > 0 || rules_.goals.repetitions == 0 ? 0 : state.clock;
  }
  Repetition RepetitionAt(const State& state) const { return fairy::RepetitionAt(rules_, state); }

  void LegalActions(const State& state, Actions& actions) const {
    GenerateActions(rules_, state, actions);
  }
  void Outcomes(const State& state, Action action, OutcomeList& outcomes) const {
    if (action.kind() != ActionKind::kRoll && !IsAttack(state, action))
      return outcomes.SetCertain(Outcome::None());
    ListOutcomes(rules_, state, action, outcomes);
  }
  void Apply(State& state, Action action, Outcome outcome) const {
    fairy::Apply(rules_, state, action, outcome);
  }
  int Urgency(const State& state, Action action) const {
    return fairy::Urgency(rules_, state, action);
  }

  // What makes minimax selective; see `minimax::Tactical`.
  bool InCheck(const State& state) const {
    return (state.in_check || rules_.must_capture) && IsForced(rules_, state);
  }
  DirectChecks Checks(const State& state) const { return {rules_, state}; }
  int ExchangeGain(const State& state, Action action) const {
    return fairy::ExchangeGain(rules_, state, action);
  }
  bool LosesMoreThan(const State& state, Action quiet, int loss) const {
    return quiet.IsPieceMove() && rules_.men[state.squares[quiet.from()]].worth > loss &&
           ExchangeGain(state, quiet) < -loss;
  }
  void UrgentActions(const State& state, Actions& actions) const {
    HasUrgentQuietMove(rules_, state) ? GenerateActions(rules_, state, actions)
                                      : GenerateAttacks(rules_, state, actions);
  }
  bool TryPass(State& state) const { return fairy::TryPass(rules_, state); }
  static uint64_t StructureHash(const State& state) { return state.pawn_hash; }
  int QuiescenceDepth() const {
    if (rules_.combat == CombatRule::kCertain) return 16;
    return rules_.combat == CombatRule::kXd6h ? 2 : 4;
  }
  int PliesToDrawByRule(const State& state) const {
    const int to_end = rules_.max_plies - state.plies;
    return rules_.goals.clock_plies > 0 ? std::min(to_end, rules_.goals.clock_plies - state.clock)
                                        : to_end;
  }

  uint64_t CountSteps(const State& state) const {
    if (rules_.combat == CombatRule::kCertain && !rules_.IsBeforeRoll(state))
      return CountActions(rules_, state);
    return CountOutcomes(*this, state);
  }

  std::vector<AttackTable> AttackTables() const { return rules_.AttackTables(); }

  const Encoding& encoding() const { return encoder_.encoding(); }
  int Features(const State& state, uint16_t* features) const {
    return encoder_.Encode(rules_, state, features);
  }
  using Placement = Encoder::Placement;
  static constexpr int kViews = 2;
  static int ViewOf(const State& state) { return Index(state.mover); }
  void UpdatePlacement(const State& state, Placement& seen, Encoder::Features& added,
                       Encoder::Features& removed) const {
    encoder_.UpdatePlacement(state, seen, added, removed);
  }
  int OtherFeatures(const State& state, uint16_t* features) const {
    return encoder_.EncodeOthers(rules_, state, features);
  }
  void PolicyKeys(const State& state, std::span<const Action> actions, PolicyKey* keys) const {
    encoder_.Keys(rules_, state, actions, keys);
  }

  State ParseState(std::string_view text) const { return ParseFen(rules_, text); }
  std::string FormatState(const State& state) const { return FormatFen(rules_, state); }
  std::string Draw(const State& state, bool colour) const {
    return fairy::Draw(rules_, state, colour);
  }
  std::string FormatAction(const State& state, Action action) const {
    return fairy::FormatAction(rules_, state, action);
  }
  std::optional<Action> ParseAction(const State& state, std::string_view text) const {
    return fairy::ParseAction(rules_, state, text);
  }
  std::string FormatDice(Outcome roll) const {
    return fairy::FormatDice(rules_, rules_.rolls[roll.Roll()]);
  }

 private:
  Rules rules_;
  Encoder encoder_;
  SquareValues square_values_;
  StartSampler starts_;
};

static_assert(Playable<FairyGame>);

}  // namespace alea::fairy
