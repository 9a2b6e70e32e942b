#include "alea/core/games/fairy/dice_turn.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "alea/core/games/fairy/judge.h"
#include "alea/core/games/fairy/movegen.h"
#include "alea/core/games/fairy/play.h"

namespace alea::fairy {
namespace {

// No turn can spend more: a die needs a piece of its type, or a move that could promote to one.
int UsableDice(const Rules& rules, const State& state) {
  const Types shown = state.dice.Shown();
  Types movable = 0;
  for (const int type : Squares(shown)) {
    if (state.counts[MakeMan(state.mover, type)] == 0) continue;
    movable |= Types{1} << type;
    if (rules.pieces[type].promotes) movable |= rules.pawns[Index(state.mover)].promotions;
  }
  int usable = 0;
  for (const int type : Squares(shown & movable)) usable += state.dice.Of(type);
  return usable;
}

// The squares on which another move could make this one impossible.
Set FootprintOf(const Rules& rules, const State& state, Action move) {
  if (move.kind() == ActionKind::kCastle) return rules.board.Rank(state.mover, 0);
  return Bit(move.from()) | Bit(move.to()) | Bit(DefenderSquare(state, move)) |
         rules.between[move.from()][move.to()];
}

// Looks through the rest of a turn. A long one reaches each state in many orders, so it then
// remembers its answers.
class TurnSearch {
 public:
  explicit TurnSearch(const Rules& rules) : rules_(rules) {}

  struct Way {
    int spent = 0;
    Set footprint = 0;
  };

  // One that spends as many dice as any.
  Way Longest(const State& state) {
    const int usable = UsableDice(rules_, state);
    if (usable == 0 || EndsTurn(rules_, state)) return {};
    if (!Remembers()) return FindLongest(state, usable);
    if (const auto known = ways_.find(state.Hash()); known != ways_.end()) return known->second;
    return ways_.emplace(state.Hash(), FindLongest(state, usable)).first->second;
  }

  bool CanEndGame(const State& state) {
    if (EndsTurn(rules_, state)) return true;
    if (state.dice.empty() || (Remembers() && harmless_.contains(state.Hash()))) return false;
    Actions moves;
    GenerateMoves(rules_, state, moves);
    if (std::ranges::any_of(moves, [&](Action move) { return CanEndGame(After(state, move)); }))
      return true;
    if (Remembers()) harmless_.insert(state.Hash());
    return false;
  }

  State After(State state, Action move) const {
    Suppose(rules_, state, move);
    return state;
  }

 private:
  bool Remembers() const { return rules_.dice > 3; }

  Way FindLongest(const State& state, int usable) {
    Actions moves;
    GenerateMoves(rules_, state, moves);
    Way longest;
    for (const Action move : moves) {
      Way way = {CostOf(state, move).size(), FootprintOf(rules_, state, move)};
      if (way.spent < usable) {
        const Way rest = Longest(After(state, move));
        way = {way.spent + rest.spent, way.footprint | rest.footprint};
      }
      if (way.spent > longest.spent) longest = way;
      if (longest.spent >= usable) break;
    }
    return longest;
  }

  const Rules& rules_;
  std::unordered_map<uint64_t, Way> ways_;
  std::unordered_set<uint64_t> harmless_;
};

// For each type that moves first, one way to spend all the other usable dice. It still works after
// any first move that keeps off its squares, which spares most moves a search of their own.
class Witnesses {
 public:
  Witnesses(const Rules& rules, const State& state, int usable, TurnSearch& search)
      : search_(search),
        state_(state),
        usable_(usable),
        apply_(rules.moves_are_straight && rules.may_check && !rules.must_capture &&
               !rules.goals.HasMoreThanMate()) {}

  bool Vouch(Action move) {
    if (!apply_ || move.kind() != ActionKind::kMove) return false;
    const int type = TypeOf(state_.squares[move.from()]);
    std::optional<Set>& footprint = footprints_[type];
    if (!footprint) {
      State rest = state_;
      rest.dice = rest.dice - Dice::One(type);
      const TurnSearch::Way way = search_.Longest(rest);
      footprint = way.spent < usable_ - 1 ? ~Set{0} : way.footprint;
    }
    return (*footprint & (Bit(move.from()) | Bit(move.to()))) == 0;
  }

 private:
  TurnSearch& search_;
  const State& state_;
  const int usable_;
  const bool apply_;
  std::array<std::optional<Set>, kMaxTypes> footprints_;
};

// Finds the sets of dice with which the side to act could take the royal piece on `target`.
class Assaults {
 public:
  Assaults(const Rules& rules, Square target) : rules_(rules), target_(target) {}

  // `moves` more may be made, after those that have cost `spent`.
  void Explore(State state, Dice spent, int moves) {
    const Player us = state.mover;
    for (const Square from :
         Squares(AttackersOf(rules_, state, target_, us, state.Of(us), state.Occupied()))) {
      Add(spent + Dice::One(TypeOf(state.squares[from])));
    }
    if (moves == 1) return;
    state.dice = {};
    for (int type = 0; type < rules_.types(); ++type) state.dice = state.dice + Dice::One(type);
    Actions actions;
    GenerateMoves(rules_, state, actions);
    for (const Action move : actions) {
      const Dice cost = CostOf(state, move);
      if (cost.size() >= moves || IsCovered(spent + cost) || move.to() == target_) continue;
      if (moves == 2 && !MayUncover(state, move) && !MayAim(state, move)) continue;
      State next = state;
      Suppose(rules_, next, move);
      Explore(next, spent + cost, moves - cost.size());
    }
  }

  bool IsCovered(Dice dice) const {
    return std::ranges::any_of(found_, [&](Dice enough) { return dice.Includes(enough); });
  }

 private:
  bool MayUncover(const State& state, Action move) const {
    return rules_.has_hoppers || move.kind() != ActionKind::kMove ||
           Has(rules_.attack_paths[Index(state.mover)][target_], move.from());
  }

  bool MayAim(const State& state, Action move) const {
    return move.IsPromotion() ||
           Has(rules_.men[state.squares[move.from()]].attacks.Span(move.to()), target_);
  }

  void Add(Dice dice) {
    if (!IsCovered(dice) && found_.size() < found_.kMost) found_.push_back(dice);
  }

  const Rules& rules_;
  const Square target_;
  FixedList<Dice, 2 * kMaxOutcomes> found_;
};

}  // namespace

void KeepBeginningsOfTurns(const Rules& rules, const State& state, Actions& moves) {
  const int usable = UsableDice(rules, state);
  TurnSearch search(rules);
  Witnesses witnesses(rules, state, usable, search);
  uint8_t spent[kMaxFairyActions];
  int most = 0;
  for (size_t i = 0; i < moves.size(); ++i) {
    const bool takes_royal = moves[i].to() == state.Royal(Opponent(state.mover));
    spent[i] =
        !takes_royal && witnesses.Vouch(moves[i])
            ? usable
            : CostOf(state, moves[i]).size() + search.Longest(search.After(state, moves[i])).spent;
    most = std::max<int>(most, spent[i]);
  }
  size_t kept = 0;
  for (size_t i = 0; i < moves.size(); ++i) {
    if (spent[i] == most || search.CanEndGame(search.After(state, moves[i])))
      moves[kept++] = moves[i];
  }
  moves.resize(kept);
}

float RiskToRoyal(const Rules& rules, const State& state, Player owner) {
  if (state.Royal(owner) == kNoSquare) return 0;
  State turn = state;
  turn.mover = Opponent(owner);
  Assaults assaults(rules, state.Royal(owner));
  assaults.Explore(turn, {}, rules.one_move ? 1 : std::min(rules.dice, 3));
  float risk = 0;
  for (size_t i = 0; i < rules.rolls.size(); ++i) {
    risk += assaults.IsCovered(rules.rolls[i]) ? rules.roll[i].probability : 0;
  }
  return std::min(risk, 1.0f);
}

}  // namespace alea::fairy
