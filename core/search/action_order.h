#pragma once

// The order in which minimax tries actions.

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>

#include "alea/core/game/game.h"
#include "alea/core/search/selectivity.h"
#include "alea/core/search/transposition_table.h"

namespace alea::minimax {

inline constexpr int kMaxPly = 128;

// Which quiet actions have refuted others: in the whole search, and lately at each ply.
class Refutations {
 public:
  static constexpr int kMostMerit = 1 << 14;

  Refutations() { killers_.fill({kNoTag, kNoTag}); }

  // Within `kMostMerit` of 0, or just above for the latest two refutations at `ply`.
  int Merit(Player mover, int ply, ActionTag tag) const {
    if (tag == killers_[ply][0]) return kMostMerit + 2;
    if (tag == killers_[ply][1]) return kMostMerit + 1;
    return merits_[Index(mover)][SlotOf(tag)];
  }

  // `failed` were tried before `refutation`.
  void Record(Player mover, int ply, int depth, ActionTag refutation,
              std::span<const ActionTag> failed) {
    if (killers_[ply][0] != refutation) killers_[ply] = {refutation, killers_[ply][0]};
    const int step = std::min(32 * depth * depth, kMostMerit / 8);
    const auto shift = [&](ActionTag tag, int change) {
      int16_t& merit = merits_[Index(mover)][SlotOf(tag)];
      merit = static_cast<int16_t>(merit + change - merit * step / kMostMerit);
    };
    shift(refutation, step);
    for (const ActionTag tag : failed) shift(tag, -step);
  }

 private:
  static constexpr int kSlots = 4096;

  static int SlotOf(ActionTag tag) { return (tag ^ tag >> 12) % kSlots; }

  std::array<std::array<int16_t, kSlots>, 2> merits_{};
  std::array<std::array<ActionTag, 2>, kMaxPly + 1> killers_;
};

// Hands out a state's actions: the table's best, urgent ones, quiet ones by merit, and last the
// urgent ones that lose material. It ranks no sooner than it must, since the first often refutes.
template <Game G>
class ActionPicker {
 public:
  using Action = G::Action;

  struct Pick {
    Action action;
    bool quiet;
    // For an urgent action of a `Tactical` game, other than the table's best.
    int exchange_gain;
  };

  // Without `refutations` it hands out urgent actions only.
  ActionPicker(const G& game, const G::State& state, const Refutations* refutations, int ply,
               ActionTag best)
      : game_(game), state_(state), refutations_(refutations), ply_(ply), best_(best) {
    if constexpr (Tactical<G>) {
      if (refutations == nullptr) {
        game.UrgentActions(state, actions_);
        return;
      }
    }
    game.LegalActions(state, actions_);
  }

  std::optional<Pick> Next() {
    if (best_ != kNoTag) {
      const auto found = std::ranges::find(actions_, std::exchange(best_, kNoTag), TagOf<Action>);
      if (found != actions_.end()) {
        const Action action = std::exchange(*found, actions_.back());
        actions_.pop_back();
        return Pick{action, game_.Urgency(state_, action) == 0, 0};
      }
    }
    if (!ranked_) Rank();
    while (true) {
      int top = kTaken;
      for (size_t i = 0; i < actions_.size(); ++i) top = std::max(top, keys_[i]);
      if (top == kTaken) return std::nullopt;
      const size_t index = kIndexMask - (top & kIndexMask);
      Pick pick = {actions_[index], IsQuiet(top), 0};
      keys_[index] = kTaken;
      if constexpr (Tactical<G>) {
        if (!pick.quiet) pick.exchange_gain = game_.ExchangeGain(state_, pick.action);
        if (pick.exchange_gain < 0 && top > 0 && refutations_ != nullptr) {
          keys_[index] = Key(-kUrgent + std::max(pick.exchange_gain, -kUrgent), index);
          continue;
        }
      }
      return pick;
    }
  }

  // Drops the quiet actions that are still to come, except those that `keep` accepts.
  template <typename Keep>
  void DropQuiet(Keep keep) {
    if (!ranked_) Rank();
    for (size_t i = 0; i < actions_.size(); ++i) {
      if (IsQuiet(keys_[i]) && !keep(actions_[i])) keys_[i] = kTaken;
    }
  }

 private:
  // A key is a rank and an index in one number, so that finding the highest is a vector loop.
  static constexpr int kIndexBits = 12;
  static constexpr int kIndexMask = (1 << kIndexBits) - 1;
  static constexpr int kUrgent = 1 << 16;
  static constexpr int kTaken = INT_MIN;
  static_assert(G::kMaxActions <= kIndexMask + 1);

  static int Key(int rank, size_t index) {
    return rank * (kIndexMask + 1) + kIndexMask - static_cast<int>(index);
  }
  static bool IsQuiet(int key) { return std::abs(key >> kIndexBits) < kUrgent; }

  void Rank() {
    ranked_ = true;
    const Player mover = game_.ToAct(state_);
    for (size_t i = 0; i < actions_.size(); ++i) {
      if (const int urgency = game_.Urgency(state_, actions_[i]); urgency > 0) {
        keys_[i] = Key(kUrgent + std::min(urgency, kUrgent), i);
      } else if (refutations_ != nullptr) {
        keys_[i] = Key(refutations_->Merit(mover, ply_, TagOf(actions_[i])), i);
      } else {
        keys_[i] = kTaken;
      }
    }
  }

  const G& game_;
  const G::State& state_;
  const Refutations* refutations_;
  int ply_;
  ActionTag best_;
  bool ranked_ = false;
  ActionList<G> actions_;
  int keys_[G::kMaxActions];
};

}  // namespace alea::minimax
