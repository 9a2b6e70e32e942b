#pragma once

// Pieces on the board: setting them down, lifting them, and who attacks what.

#include <algorithm>

#include "alea/core/games/fairy/action.h"
#include "alea/core/games/fairy/rules.h"

namespace alea::fairy {

inline void Toggle(const Rules& rules, State& state, Square square, Man man, int damage) {
  const uint64_t key = Mix(static_cast<uint64_t>((damage * kNoMan + man) * 128 + square) + 1);
  state.by_owner[Index(OwnerOf(man))] ^= Bit(square);
  state.wounds[square / 2] ^= damage << square % 2 * 4;
  state.piece_hash ^= key;
  state.pawn_hash ^= rules.men[man].resets_clock ? key : 0;
}

// The square must be empty.
inline void Put(const Rules& rules, State& state, Square square, Man man, int damage = 0) {
  Toggle(rules, state, square, man, damage);
  state.squares[square] = man;
  ++state.counts[man];
  if (rules.men[man].is_royal) state.royal[Index(OwnerOf(man))] = static_cast<uint8_t>(square);
}

// The square must not be empty.
inline Man Take(const Rules& rules, State& state, Square square) {
  const Man man = state.squares[square];
  Toggle(rules, state, square, man, state.DamageAt(square));
  state.squares[square] = kNoMan;
  --state.counts[man];
  if (rules.men[man].is_royal) state.royal[Index(OwnerOf(man))] = kNoSquare;
  return man;
}

// Those of `pieces`, all `attacker`'s, that attack `square`, were `occupied` the pieces in the way.
inline Set AttackersOf(const Rules& rules, const State& state, Square square, Player attacker,
                       Set pieces, Set occupied) {
  Set attackers = 0;
  for (const Square from : Squares(pieces & rules.attack_origins[Index(attacker)][square])) {
    if (rules.men[state.squares[from]].attacks.Reaches(from, square, occupied))
      attackers |= Bit(from);
  }
  return attackers;
}

// False for a side without a royal piece.
inline bool IsRoyalAttacked(const Rules& rules, const State& state, Player owner) {
  const Player enemy = Opponent(owner);
  return state.Royal(owner) != kNoSquare && AttackersOf(rules, state, state.Royal(owner), enemy,
                                                        state.Of(enemy), state.Occupied()) != 0;
}

inline bool IsAttack(const State& state, Action action) {
  return action.kind() == ActionKind::kEnPassant ||
         (action.kind() == ActionKind::kMove && state.squares[action.to()] != kNoMan);
}

// Where the defender of an attack stands.
inline Square DefenderSquare(const State& state, Action attack) {
  if (attack.kind() != ActionKind::kEnPassant) return attack.to();
  return std::ranges::find(state.Crossings(), attack.to(), &Crossing::square)->victim;
}

struct Landings {
  Square king;
  Square partner;
};

// The partner lands beside the king, on the side that the king came from.
inline Landings LandingsOf(const Rules& rules, Action castle) {
  const bool is_short = castle.to() > castle.from();
  const Square king = MakeSquare(is_short ? rules.castling.short_file : rules.castling.long_file,
                                 RankOf(castle.from()));
  return {king, is_short ? king - 1 : king + 1};
}

}  // namespace alea::fairy
