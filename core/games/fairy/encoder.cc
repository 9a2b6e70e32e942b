#include "alea/core/games/fairy/encoder.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "alea/core/games/fairy/tactics.h"
#include "alea/core/util/cloned.h"

namespace alea::fairy {
namespace {

bool ColoursDiffer(const Rules& rules) {
  const auto flipped = [&](Set zone) { return rules.board.Relative(Player::kBlack, zone); };
  const Goals& goals = rules.goals;
  const auto& [promotions, promotion, double_step, en_passant] = rules.pawns[0];
  bool differ = rules.pawns[1] != PawnSpec{promotions, flipped(promotion), flipped(double_step),
                                           flipped(en_passant)} ||
                goals.reach.zones[1] != flipped(goals.reach.zones[0]) ||
                goals.reach.allows_answer ||
                std::max({goals.mate, goals.stalemate, goals.repetition, goals.clock,
                          goals.extinction.worth}) >= Worth::kWhite;
  for (size_t white = 0; white < rules.men.size(); white += 2) {
    const Armies::Figures& own = rules.FiguresOf(white);
    differ = differ || own.health != rules.FiguresOf(white + 1).health ||
             own.odds != rules.FiguresOf(white + 1).odds;
    // A flip is no half turn for a piece that tells left from right.
    const std::vector<Leg>& legs = rules.pieces[TypeOf(white)].legs;
    for (Leg leg : legs) {
      leg.dx = -leg.dx;
      differ = differ || !std::ranges::binary_search(legs, leg);
    }
  }
  return differ;
}

// What one side attacks.
struct Reach {
  Reach(const Rules& rules, const State& state, Player player) {
    std::fill_n(by_type.begin(), rules.types(), 0);
    for (const Square from : Squares(state.Of(player))) {
      const Man man = state.squares[from];
      const Set attacked = rules.men[man].attacks.From(from, state.Occupied());
      by_type[TypeOf(man)] |= attacked;
      present |= Types{1} << TypeOf(man);
      twice |= all & attacked;
      all |= attacked;
    }
  }

  std::array<Set, kMaxTypes> by_type;
  Types present = 0;
  Set all = 0;
  Set twice = 0;
};

// Writes all features but the placement's.
class FeatureWriter {
 public:
  FeatureWriter(const Rules& rules, const Indices& at, const State& state, uint16_t* features)
      : rules_(rules),
        at_(at),
        state_(state),
        cell_of_(at.cell_of[Index(state.mover)]),
        next_(features) {}

  uint16_t* Write(bool colours_differ) {
    const Player opponent = Opponent(state_.mover);
    const Reach own(rules_, state_, state_.mover);
    const Reach other(rules_, state_, opponent);
    AddSide(0, state_.mover, own, other);
    AddSide(1, opponent, other, own);
    for (const Square square : Squares(colours_differ ? state_.Occupied() : 0)) {
      Add(at_.coloured + Index(state_.mover) * 2 * at_.types + ManAt(square));
    }
    for (const int type : Squares(state_.dice.Shown()))
      Add(at_.dice + type * kMaxTurnDice + state_.dice.Of(type) - 1);
    const int limit = rules_.goals.clock_plies;
    if (limit > 0 && state_.clock * 10 >= limit)
      Add(at_.clock + std::min(state_.clock * 10 / limit, 9));
    if (state_.phase != Phase::kPlay) Add(at_.phase + static_cast<int>(state_.phase));
    if (state_.in_check) Add(at_.in_check);
    // Most games start with half of the board full.
    Add(at_.bucket + std::min(Count(state_.Occupied()) * 2 * Indices::kBuckets / (at_.cells + 1),
                              Indices::kBuckets - 1));
    return next_;
  }

 private:
  void Add(int feature) { *next_++ = static_cast<uint16_t>(feature); }
  // Without a branch, which would be mispredicted.
  void AddIf(bool present, int feature) {
    *next_ = static_cast<uint16_t>(feature);
    next_ += present ? 1 : 0;
  }
  int ManAt(Square square) const { return at_.ManOf(state_.mover, state_.squares[square]); }

  void AddSide(int side, Player player, const Reach& reach, const Reach& enemy) {
    const Set own = state_.Of(player);
    const Types armed = side == 0 ? state_.dice.Shown() : 0;
    for (const Square victim : Squares(reach.all & state_.Of(Opponent(player)))) {
      const int defended = Has(enemy.all, victim) ? 1 : 0;
      for (const int type : Squares(reach.present)) {
        const bool attacks = Has(reach.by_type[type], victim);
        AddIf(attacks, at_.threat + (ManAt(victim) * at_.types + type) * 2 + defended);
        AddIf(attacks && HasType(armed, type),
              at_.armed_threat + TypeOf(state_.squares[victim]) * at_.types + type);
      }
      Add(at_.menaced + (ManAt(victim) * 2 + defended) * at_.cells + cell_of_[victim]);
    }
    for (const Square square : Squares(rules_.HasHealth() ? own : 0)) {
      if (state_.DamageAt(square) == 0) continue;
      Add(at_.damage + ManAt(square) * (kMaxHealth - 1) + state_.DamageAt(square) - 1);
      AddIf(Has(enemy.all, square), at_.damaged_threatened + ManAt(square));
      Add(at_.wounded + ManAt(square) * at_.cells + cell_of_[square]);
    }
    for (const int type : Squares(rules_.goals.extinction.types)) {
      const int spare = state_.counts[MakeMan(player, type)] - rules_.goals.extinction.left - 1;
      AddIf(spare >= 0 && spare < 3, at_.scarce + (side * at_.types + type) * 3 + spare);
    }
    if (const Square royal = state_.Royal(player); royal != kNoSquare) {
      Add(at_.flights + side * 9 +
          std::min(Count(reach.by_type[TypeOf(state_.squares[royal])] & ~own & ~enemy.all), 8));
    }
    if (state_.Royal(Opponent(player)) != kNoSquare) AddChecks(side, player, reach, enemy, armed);
    AddIf(state_.castling[Index(player)] != 0, at_.castling + side);
    AddIf(rules_.goals.checks > 0,
          at_.checks_left + side * (kMaxChecks + 1) + state_.checks_left[Index(player)]);
  }

  // The other colour's attacks lead back to where this colour's would come from, unless they are
  // lame.
  void AddChecks(int side, Player player, const Reach& reach, const Reach& enemy, Types armed) {
    const Square royal = state_.Royal(Opponent(player));
    const Set own = state_.Of(player);
    for (const int type : Squares(reach.present)) {
      const Set checks =
          reach.by_type[type] & ~own &
          rules_.men[MakeMan(Opponent(player), type)].attacks.From(royal, state_.Occupied());
      if (checks == 0) continue;
      Add(at_.can_check + (side * at_.types + type) * 2 + ((checks & ~enemy.all) != 0 ? 1 : 0));
      AddIf(HasType(armed, type), at_.armed_check + type * 2 + (state_.dice.Of(type) > 1 ? 1 : 0));
    }
    Set blockers = 0;
    for (const Square from : Squares(own & rules_.attack_origins[Index(player)][royal])) {
      const Set between = rules_.between[from][royal] & state_.Occupied();
      if (!HasSeveral(between) && Has(rules_.men[state_.squares[from]].attacks.Span(from), royal))
        blockers |= between;
    }
    for (const Square blocker : Squares(blockers & own)) Add(at_.can_uncover + ManAt(blocker));
  }

  const Rules& rules_;
  const Indices& at_;
  const State& state_;
  const std::array<uint8_t, kMaxSquares>& cell_of_;
  uint16_t* next_;
};

PolicyKey Key(int slot, int action_class, int second_slot = 0, int second_class = 0) {
  return {static_cast<uint16_t>(slot), static_cast<uint16_t>(action_class),
          static_cast<uint16_t>(second_slot), static_cast<uint16_t>(second_class)};
}

}  // namespace

Encoder::Encoder(const Rules& rules) : at_(rules), colours_differ_(ColoursDiffer(rules)) {}

int Encoder::Encode(const Rules& rules, const State& state, uint16_t* features) const {
  int count = 0;
  for (const Square square : Squares(state.Occupied()))
    features[count++] = Placed(state.mover, state.squares[square], square);
  return count + EncodeOthers(rules, state, features + count);
}

void Encoder::UpdatePlacement(const State& state, Placement& seen, Features& added,
                              Features& removed) const {
  constexpr int kWord = sizeof(uint64_t);
  static_assert(kMaxSquares % kWord == 0);
  for (Square first = 0; first < kMaxSquares; first += kWord) {
    if (std::memcmp(&seen.squares[first], &state.squares[first], kWord) == 0) continue;
    for (Square square = first; square < first + kWord; ++square) {
      const Man now = state.squares[square];
      const Man before = std::exchange(seen.squares[square], now);
      if (now != before && now != kNoMan) added.push_back(Placed(state.mover, now, square));
      if (now != before && before != kNoMan) removed.push_back(Placed(state.mover, before, square));
    }
  }
}

ALEA_CLONED int Encoder::EncodeOthers(const Rules& rules, const State& state,
                                      uint16_t* features) const {
  return static_cast<int>(FeatureWriter(rules, at_, state, features).Write(colours_differ_) -
                          features);
}

ALEA_CLONED void Encoder::Keys(const Rules& rules, const State& state,
                               std::span<const Action> actions, PolicyKey* keys) const {
  const Reach own(rules, state, state.mover);
  const Reach enemy(rules, state, Opponent(state.mover));
  const DirectChecks checks(rules, state);
  const auto& cell_of = at_.cell_of[Index(state.mover)];
  for (const Action action : actions) {
    const auto kind = static_cast<int>(action.kind());
    const Square from = action.from();
    const Square to = action.to();
    const int type = action.HasSquares() ? TypeOf(state.squares[from]) : 0;
    const int origin = at_.origin_slot + type * at_.cells + cell_of[from];
    if (action.kind() == ActionKind::kSwap) {
      *keys++ = Key(at_.move_slot + type * at_.cells + cell_of[to], at_.kind_class + kind, origin);
    } else if (!action.IsPieceMove()) {
      *keys++ = Key(at_.other_slot + (to < from ? 8 : kind), at_.kind_class + kind);
    } else {
      const bool attacks = IsAttack(state, action);
      const Square target = DefenderSquare(state, action);
      const int victim = attacks ? TypeOf(state.squares[target]) : at_.types;
      const int facts = (Has(enemy.all, to) ? 1 : 0) | (Has(enemy.all, from) ? 2 : 0) |
                        (checks(action) ? 4 : 0) |
                        ((attacks ? state.DamageAt(target) > 0 : state.in_check) ? 8 : 0);
      int exchange = 0;
      if (attacks) {
        const int gain = ExchangeGain(rules, state, action);
        exchange = 2 + (gain > -25 ? 1 : 0) + (gain > 25 ? 1 : 0);
      } else if (Has(enemy.all, to) && !Has(Has(own.by_type[type], to) ? own.twice : own.all, to)) {
        exchange = 1;
      }
      const int tactic = (type * 5 + exchange) * 4 + (state.dice.Of(type) > 1 ? 2 : 0) +
                         (cell_of[to] > cell_of[from] ? 1 : 0);
      const int slot = action.IsPromotion() ? at_.promotion_slot + action.Promotion() * at_.cells
                                            : at_.move_slot + type * at_.cells;
      *keys++ = Key(slot + cell_of[to], (type * (at_.types + 1) + victim) * 16 + facts, origin,
                    at_.tactic_class + tactic);
    }
  }
}

}  // namespace alea::fairy
