#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "alea/core/game/game.h"
#include "alea/core/game/perft.h"
#include "alea/core/games/chess/draw.h"
#include "alea/core/games/chess/encoder.h"
#include "alea/core/games/chess/fen.h"
#include "alea/core/games/chess/judge.h"
#include "alea/core/games/chess/movegen.h"
#include "alea/core/games/chess/notation.h"
#include "alea/core/games/chess/play.h"
#include "alea/core/games/chess/policy_keys.h"
#include "alea/core/games/chess/random_action.h"
#include "alea/core/games/chess/setups.h"
#include "alea/core/games/chess/tactics.h"

namespace alea::chess {

// Every game on the 8x8 board: any setup, with any combat rule and any check rule.
class ChessGame {
 public:
  using State = chess::State;
  using Action = chess::Action;
  static constexpr int kMaxActions = kMaxBoardActions;
  static constexpr int kMaxFeatures = kMaxBoardFeatures;

  ChessGame(const Rules& rules, StartSampler starts)
      : rules_(rules), odds_(rules), starts_(std::move(starts)) {}

  const Rules& rules() const { return rules_; }

  State Start(Rng& rng) const { return starts_(rules_, rng); }
  static Player ToAct(const State& state) { return state.mover; }
  Verdict Judge(const State& state) const { return chess::Judge(rules_, state); }
  static uint64_t Hash(const State& state) { return state.Hash(); }
  static int ReversiblePlies(const State& state) { return state.clock; }

  void LegalActions(const State& state, Actions& actions) const {
    GenerateActions(rules_, state, actions);
  }

  Action RandomAction(const State& state, Rng& rng) const {
    return chess::RandomAction(rules_, state, rng);
  }

  void Outcomes(const State& state, Action action, OutcomeList& outcomes) const {
    if (!IsAttack(state, action)) return outcomes.SetCertain(Outcome::None());
    if (rules_.combat == CombatRule::kCertain) return outcomes.SetCertain(Outcome::Damage(1));
    AttackOutcomes(rules_, state, action, outcomes);
  }

  void Apply(State& state, Action action, Outcome outcome) const {
    chess::Apply(rules_, state, action, outcome);
  }

  // The most valuable victim first, then the least valuable attacker.
  static int Urgency(const State& state, Action action) {
    const int queening = action.kind() == ActionKind::kPromoteQueen ? 16 * kPoints[kQueen] : 0;
    if (!IsAttack(state, action) || (action.IsPromotion() && queening == 0)) return queening;
    return queening + 16 * kPoints[state.squares[DefenderSquare(state, action)].type()] -
           state.squares[action.from()].type();
  }

  // What makes minimax selective; see `minimax::Tactical`.
  bool InCheck(const State& state) const {
    return state.checkers != 0 && rules_.check != CheckRule::kIgnore;
  }
  static DirectChecks Checks(const State& state) { return DirectChecks(state); }
  int ExchangeGain(const State& state, Action action) const {
    return chess::ExchangeGain(rules_, state, action);
  }
  bool LosesMoreThan(const State& state, Action quiet, int loss) const {
    return chess::LosesMoreThan(rules_, state, quiet, loss);
  }
  void UrgentActions(const State& state, Actions& actions) const {
    GenerateAttacksAndPromotions(rules_, state, actions);
  }
  static bool TryPass(State& state) { return chess::TryPass(state); }
  static uint64_t StructureHash(const State& state) {
    return Mix(state.Of(Player::kWhite, kPawn) + Mix(state.Of(Player::kBlack, kPawn)));
  }
  static uint64_t ArmyHash(const State& state, Player player) {
    return Mix(state.Of(player) & ~state.by_type[kPawn]);
  }
  // Captures run out by themselves, but attacks that miss do not, and a pool of dice has up to
  // seven outcomes.
  int QuiescenceDepth() const {
    if (rules_.combat == CombatRule::kCertain) return 16;
    return rules_.combat == CombatRule::kXd6h ? 2 : 4;
  }

  int PliesToDrawByRule(const State& state) const {
    return std::min<int>(kClockLimit - state.clock, rules_.max_plies - state.plies);
  }

  uint64_t CountSteps(const State& state) const {
    if (rules_.combat == CombatRule::kCertain) return CountActions(rules_, state);
    return CountOutcomes(*this, state);
  }

  std::vector<AttackTable> AttackTables() const { return rules_.AttackTables(); }

  static const Encoding& encoding() { return BoardEncoding(); }
  int Features(const State& state, uint16_t* features) const {
    return EncodeFeatures(rules_, odds_, state, features);
  }
  using Placement = chess::Placement;
  static constexpr int kViews = kBoardViews;
  static int ViewOf(const State& state) { return chess::ViewOf(state); }
  static void UpdatePlacement(const State& state, Placement& seen, chess::Features& added,
                              chess::Features& removed) {
    chess::UpdatePlacement(state, seen, added, removed);
  }
  int OtherFeatures(const State& state, uint16_t* features) const {
    return EncodeOtherFeatures(rules_, odds_, state, features);
  }
  void PolicyKeys(const State& state, std::span<const Action> actions, PolicyKey* keys) const {
    EncodeActions(rules_, state, actions, keys);
  }

  State ParseState(std::string_view text) const { return ParseFen(rules_, text); }
  static std::string FormatState(const State& state) { return FormatFen(state); }
  static std::string Draw(const State& state, bool colour) { return chess::Draw(state, colour); }
  std::string FormatAction(const State& /*state*/, Action action) const {
    return chess::FormatAction(rules_, action);
  }
  std::optional<Action> ParseAction(const State& state, std::string_view text) const {
    return ParseOtherSpelling(rules_, state, text);
  }

 private:
  Rules rules_;
  OddsSketch odds_;
  StartSampler starts_;
};

static_assert(Playable<ChessGame>);

}  // namespace alea::chess
