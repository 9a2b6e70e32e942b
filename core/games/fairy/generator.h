#pragma once

#include <functional>

#include "alea/core/games/fairy/play.h"

namespace alea::fairy {

// Gives a sink the moves of the side to act. `Sink::AddMoves(from, targets)` takes plain moves, of
// which it must work out the promotions, and `Sink::Add` any other. It stops once `Sink::IsFull()`.
template <typename Sink>
class Generator {
 public:
  // Only pieces of `types` move.
  Generator(const Rules& rules, const State& state, Types types, Sink& sink)
      : rules_(rules),
        state_(state),
        types_(types),
        sink_(sink),
        us_(state.mover),
        them_(Opponent(us_)),
        occupied_(state.Occupied()),
        royal_(state.Royal(us_)) {}

  // Every move onto `wanted` that the pieces can make, but for castling.
  void AddAnyMoves(Set wanted) {
    AddMovesOf(state_.Of(us_), wanted, std::identity());
    AddEnPassant(wanted, /*safely=*/false);
  }

  // Those that leave the mover's royal piece unattacked. It must have one.
  void AddSafeMoves(Set wanted) {
    const Set others = state_.Of(us_) ^ Bit(royal_);
    if (!FindPins()) [[unlikely]] {
      AddTestedMoves(others, wanted);
    } else if (evasions_ != 0) {
      AddMovesOf(others & ~pinned_, wanted & evasions_, std::identity());
      if (pinned_ != 0) AddTestedMoves(others & pinned_, wanted & evasions_);
    }
    AddEnPassant(wanted, /*safely=*/true);
    AddSafeRoyalMoves(wanted);
  }

  void AddSafeRoyalMoves(Set wanted) { AddTestedMoves(Bit(royal_), wanted); }

  void AddEnPassant(Set wanted, bool safely) {
    for (const auto [square, victim] : state_.Crossings()) {
      if (!Has(wanted & state_.Of(them_), victim)) continue;
      for (const Square from :
           Squares(AttackersOf(rules_, state_, square, us_, state_.Of(us_), occupied_))) {
        const Man man = state_.squares[from];
        const Action attack(from, square, ActionKind::kEnPassant);
        if (HasType(types_, TypeOf(man)) && rules_.pieces[TypeOf(man)].takes_en_passant &&
            !rules_.men[man].Quiet().Reaches(from, square, occupied_) &&
            (!safely || IsSafe(attack))) {
          sink_.Add(attack);
        }
      }
    }
  }

  void AddCastling() {
    if (state_.castling[Index(us_)] == 0) return;
    const Square king = state_.castling_king[Index(us_)];
    for (const int file : Squares(state_.castling[Index(us_)])) {
      const Action castle(king, MakeSquare(file, RankOf(king)), ActionKind::kCastle);
      if ((rules_.between[king][castle.to()] & occupied_) == 0 && MayCastle(castle))
        sink_.Add(castle);
    }
  }

 private:
  void AddMovesOf(Set pieces, Set wanted, const auto& filter) {
    const Set enemies = state_.Of(them_) & wanted;
    const Set free = ~occupied_ & wanted;
    for (const Square from : Squares(pieces)) {
      if (sink_.IsFull()) return;
      const Man man = state_.squares[from];
      if (!HasType(types_, TypeOf(man))) continue;
      const Rules::Mover& mover = rules_.men[man];
      Set targets = 0;
      if (!mover.is_divergent) {
        targets = mover.attacks.From(from, occupied_) & (enemies | free);
      } else {
        if (free != 0) targets = mover.quiet_moves.From(from, occupied_) & free;
        if ((mover.attacks.Span(from) & enemies) != 0)
          targets |= mover.attacks.From(from, occupied_) & enemies;
      }
      if (targets != 0) sink_.AddMoves(from, filter(targets));
    }
  }

  void AddTestedMoves(Set pieces, Set wanted) {
    for (const Square from : Squares(pieces)) {
      AddMovesOf(Bit(from), wanted, [&](Set targets) {
        for (const Square to : Squares(targets)) {
          if (AttackersOf(rules_, state_, from == royal_ ? to : royal_, them_,
                          state_.Of(them_) & ~Bit(to), (occupied_ ^ Bit(from)) | Bit(to)) != 0) {
            targets ^= Bit(to);
          }
        }
        return targets;
      });
    }
  }

  // False where a hopper is in line, since then a move can also expose the royal piece by arriving.
  bool FindPins() {
    for (const Square from :
         Squares(state_.Of(them_) & rules_.attack_origins[Index(them_)][royal_])) {
      const Pattern& attacks = rules_.men[state_.squares[from]].attacks;
      if (!Has(attacks.Span(from), royal_)) continue;
      if (attacks.CanHop()) return false;
      attacks.ForEachPath(from, royal_, rules_.between[from][royal_], [&](Set path) {
        const Set blockers = path & occupied_;
        if (blockers == 0) evasions_ &= path | Bit(from);
        if (!HasSeveral(blockers)) pinned_ |= blockers;
      });
    }
    return true;
  }

  [[gnu::noinline]] bool IsSafe(Action move) const {
    State next = state_;
    Suppose(rules_, next, move);
    return !IsRoyalAttacked(rules_, next, us_);
  }

  [[gnu::noinline]] bool MayCastle(Action castle) const {
    const Square king = castle.from();
    const auto [king_to, partner_to] = LandingsOf(rules_, castle);
    const Set king_path = rules_.between[king][king_to];
    const Set needed =
        king_path | Bit(king_to) | rules_.between[castle.to()][partner_to] | Bit(partner_to);
    if ((needed & occupied_ & ~Bit(king) & ~Bit(castle.to())) != 0) return false;
    if (rules_.dice > 0) {
      const Dice cost = CostOf(state_, castle);
      return rules_.one_move ? (cost.Shown() & types_) != 0 : state_.dice.Includes(cost);
    }
    if (king == royal_) {
      for (const Square square : Squares(king_path | Bit(king))) {
        if (AttackersOf(rules_, state_, square, them_, state_.Of(them_), occupied_) != 0)
          return false;
      }
    }
    return IsSafe(castle);
  }

  const Rules& rules_;
  const State& state_;
  const Types types_;
  Sink& sink_;
  const Player us_;
  const Player them_;
  const Set occupied_;
  const Square royal_;
  // The squares on which a move of another piece ends every check.
  Set evasions_ = ~Set{0};
  Set pinned_ = 0;
};

}  // namespace alea::fairy
