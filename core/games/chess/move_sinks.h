#pragma once

// The generator hands whole sets of moves to a sink, which lists them or only counts them.

#include <array>
#include <cstdint>
#include <cstring>

#include "alea/core/games/chess/action.h"
#include "alea/core/games/chess/bitboard.h"

namespace alea::chess {

// A loop over a set's squares ends in a mispredicted branch, which costs more than all its work.
// This sink instead writes eight actions for each rank, from a table, and keeps those that count.
// So it may write up to eight beyond the end of the list.
class ListSink {
 public:
  static constexpr bool kWantsQuiet = true;

  explicit ListSink(Action* first) : first_(first), next_(first) {}

  void Add(Action action) { *next_++ = action; }

  void AddMoves(Square from, Bitboard targets) {
    AddRanks<kMove, 0, 7>(Action(from, 0).Code(), targets);
  }

  // `targets` lie on the ranks from `kLowest` to `kHighest`.
  template <int kLowest, int kHighest>
  void AddPawnPushes(int step, Bitboard targets) {
    AddRanks<kPawnMove, kLowest, kHighest>(-step, targets);
  }

  // For sets that are mostly empty.
  void AddPawnAttacks(int step, Bitboard targets) {
    for (const Square to : Squares(targets)) Add(Action(to - step, to));
  }

  void AddPromotions(int step, Bitboard targets) {
    for (const Square to : Squares(targets)) {
      for (const ActionKind kind : {ActionKind::kPromoteQueen, ActionKind::kPromoteRook,
                                    ActionKind::kPromoteBishop, ActionKind::kPromoteKnight}) {
        Add(Action(to - step, to, kind));
      }
    }
  }

  int count() const { return static_cast<int>(next_ - first_); }

 private:
  using Codes [[gnu::vector_size(16)]] = uint16_t;

  // What an action's code gains for each square that its destination moves up.
  static constexpr int kMove = Action(0, 1).Code();
  static constexpr int kPawnMove = Action(1, 1).Code();

  // For each set of files, its members in order, times `kGain`.
  template <int kGain>
  alignas(64) static constexpr auto kFiles = [] {
    std::array<std::array<uint16_t, 8>, 256> table{};
    for (Bitboard files = 0; files < table.size(); ++files) {
      size_t next = 0;
      for (const int file : Squares(files)) table[files][next++] = file * kGain;
    }
    return table;
  }();

  template <int kGain, int kLowest, int kHighest>
  void AddRanks(uint16_t base, Bitboard targets) {
    const Codes bases = Codes{} + base;
    Action* next = next_;
    for (int rank = kLowest; rank <= kHighest; ++rank) {
      const Bitboard files = targets >> 8 * rank & 0xFF;
      Codes codes;
      std::memcpy(&codes, &kFiles<kGain>[files], sizeof codes);
      codes += bases + static_cast<uint16_t>(8 * rank * kGain);
      std::memcpy(static_cast<void*>(next), &codes, sizeof codes);
      next += Count(files);
    }
    next_ = next;
  }

  Action* first_;
  Action* next_;
};

class CountSink {
 public:
  static constexpr bool kWantsQuiet = true;

  void Add(Action /*action*/) { ++count_; }
  void AddMoves(Square /*from*/, Bitboard targets) { count_ += Count(targets); }
  template <int kLowest, int kHighest>
  void AddPawnPushes(int /*step*/, Bitboard targets) {
    count_ += Count(targets);
  }
  void AddPawnAttacks(int /*step*/, Bitboard targets) { count_ += Count(targets); }
  void AddPromotions(int /*step*/, Bitboard targets) { count_ += 4 * Count(targets); }
  int count() const { return count_; }

 private:
  int count_ = 0;
};

// Lists attacks and promotions. Its count is not theirs: in check, it is positive once any move
// has been seen, which is what the check rules ask.
class AttackSink {
 public:
  static constexpr bool kWantsQuiet = false;

  AttackSink(Bitboard enemies, ListSink& list) : enemies_(enemies), list_(list) {}

  void Add(Action action) {
    seen_ = 1;
    if (action.kind() == ActionKind::kEnPassant) list_.Add(action);
  }
  void AddMoves(Square from, Bitboard targets) {
    seen_ |= targets;
    for (const Square to : Squares(targets & enemies_)) list_.Add(Action(from, to));
  }
  template <int kLowest, int kHighest>
  void AddPawnPushes(int /*step*/, Bitboard targets) {
    seen_ |= targets;
  }
  void AddPawnAttacks(int step, Bitboard targets) {
    seen_ |= targets;
    list_.AddPawnAttacks(step, targets);
  }
  void AddPromotions(int step, Bitboard targets) {
    seen_ |= targets;
    list_.AddPromotions(step, targets);
  }
  int count() const { return seen_ != 0 ? 1 : 0; }

 private:
  Bitboard enemies_;
  ListSink& list_;
  Bitboard seen_ = 0;
};

}  // namespace alea::chess
