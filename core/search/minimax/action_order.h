#pragma once

// The order in which minimax tries actions.

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "alea/core/game/game.h"
#include "alea/core/search/minimax/tactical.h"
#include "alea/core/search/minimax/transposition_table.h"

namespace alea::minimax {

inline constexpr int kMaxPly = 128;

// The history heuristic and killer moves: which quiet actions have refuted others, in the whole
// search and lately at each ply.
class QuietHistory {
 public:
  static constexpr int kMostMerit = 1 << 14;

  QuietHistory() { killers_.fill({kNoTag, kNoTag}); }

  // Within `kMostMerit` of 0, or above that for the latest two refutations at `ply`.
  int Merit(Player mover, int ply, ActionTag tag) const {
    return merits_[Index(mover)][SlotOf(tag)] + Killer(ply, tag) * 2 * kMostMerit;
  }
  // The same on a scale of about -1 to 1, where it is to be weighed against a policy.
  float Promise(Player mover, int ply, ActionTag tag) const {
    const int merit = merits_[Index(mover)][SlotOf(tag)] + Killer(ply, tag) * kMostMerit / 2;
    return static_cast<float>(merit) / kMostMerit;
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
  // Sums rather than branches, which would be mispredicted.
  int Killer(int ply, ActionTag tag) const {
    return (tag == killers_[ply][0] ? 2 : 0) + (tag == killers_[ply][1] ? 1 : 0);
  }

  std::array<std::array<int16_t, kSlots>, 2> merits_{};
  std::array<std::array<ActionTag, 2>, kMaxPly + 1> killers_;
};

// Actions by falling rank. It sorts no further than it must, since the first often refutes.
template <Game G>
class RankedActions {
 public:
  ActionList<G>& actions() { return actions_; }

  // Keeps the actions whose `rank` is positive. Of equals, the earlier comes first.
  template <typename Rank>
  void Keep(Rank rank) {
    int count = 0;
    for (const auto action : actions_) {
      const int value = std::min(rank(action), kMostRank);
      actions_[count] = action;
      keys_[count] = value << kIndexBits | (kIndexMask - count);
      count += value > 0 ? 1 : 0;
    }
    actions_.resize(count);
    std::fill_n(keys_ + count, kLanes, 0);
  }

  // Keeps, of those still to come, the actions that `accept` does.
  template <typename Accept>
  void Filter(Accept accept) {
    for (size_t i = 0; i < actions_.size(); ++i) keys_[i] = accept(actions_[i]) ? keys_[i] : 0;
  }

  // Null when none is left.
  const G::Action* Pop() {
    Lanes tops = {};
    for (size_t i = 0; i < actions_.size(); i += kLanes) {
      Lanes keys;
      std::memcpy(&keys, keys_ + i, sizeof keys);
      tops = keys > tops ? keys : tops;
    }
    const int top = std::max(std::max(tops[0], tops[1]), std::max(tops[2], tops[3]));
    if (top == 0) return nullptr;
    const int index = kIndexMask - (top & kIndexMask);
    keys_[index] = 0;
    last_rank_ = top >> kIndexBits;
    return &actions_[index];
  }
  // Of the action that `Pop` gave last.
  int last_rank() const { return last_rank_; }

 private:
  // A key is a rank and an index in one number, so that finding the highest is a vector loop.
  using Lanes [[gnu::vector_size(16)]] = int;
  static constexpr int kLanes = 4;
  static constexpr int kIndexBits = 12;
  static constexpr int kIndexMask = (1 << kIndexBits) - 1;
  static constexpr int kMostRank = INT_MAX >> kIndexBits;
  static_assert(G::kMaxActions <= kIndexMask + 1);

  ActionList<G> actions_;
  int keys_[G::kMaxActions + kLanes];
  int last_rank_ = 0;
};

// Stands for the policy of a search that has none.
struct NoPolicy {
  bool operator()(auto /*actions*/, float* /*surprises*/) const { return false; }
};

// Hands out a state's actions: the table's best, urgent ones, quiet ones by the policy or else by
// merit, and last the urgent ones that lose material. A `Tactical` game's quiet actions are listed
// only when needed.
template <Game G>
class ActionPicker {
 public:
  using Action = G::Action;

  struct Pick {
    Action action;
    bool quiet;
    // For an urgent action of a `Tactical` game, other than the table's best.
    int exchange_gain;
    // For a quiet action that a policy has ranked.
    std::optional<float> surprise;
  };

  // Without `history` it hands out urgent actions only.
  ActionPicker(const G& game, const G::State& state, const QuietHistory* history, int ply,
               ActionTag best)
      : game_(game), state_(state), history_(history), ply_(ply), best_(best) {}

  // Null after the last. A pick lasts until the next call. If the quiet actions' turn comes,
  // `policy(actions, surprises)` may say how unlikely each action is to be the best, in nats.
  template <typename Policy = NoPolicy>
  const Pick* Next(Policy policy = {}) {
    switch (stage_) {
      case Stage::kBest:
        stage_ = Stage::kListUrgent;
        if (best_ != kNoTag) {
          ListAll();
          const auto found = std::ranges::find(quiet_.actions(), best_, TagOf<Action>);
          if (found != quiet_.actions().end()) {
            const Action action = std::exchange(*found, quiet_.actions().back());
            quiet_.actions().pop_back();
            return Hand(action, game_.Urgency(state_, action) == 0, 0);
          }
        }
        [[fallthrough]];
      case Stage::kListUrgent:
        ListUrgent();
        stage_ = Stage::kUrgent;
        [[fallthrough]];
      case Stage::kUrgent:
        while (const Action* action = urgent_.Pop()) {
          int gain = 0;
          if constexpr (Tactical<G>) gain = game_.ExchangeGain(state_, *action);
          if (gain >= 0 || history_ == nullptr || losing_.size() == kMostLosing) {
            return Hand(*action, false, gain);
          }
          losing_.push_back({*action, false, gain});
        }
        if (history_ == nullptr) return nullptr;
        ListQuiet(policy);
        stage_ = Stage::kQuiet;
        [[fallthrough]];
      case Stage::kQuiet:
        if (const Action* action = quiet_.Pop()) {
          pick_ = {*action, true, 0};
          if (guided_) pick_.surprise = SurpriseOf(quiet_.last_rank());
          return &pick_;
        }
        stage_ = Stage::kLosing;
        [[fallthrough]];
      case Stage::kLosing:
        break;
    }
    return next_losing_ < losing_.size() ? &losing_[next_losing_++] : nullptr;
  }

  // Drops the quiet actions that are still to come, except those that give check.
  void DropQuiet() {
    if (std::exchange(only_checks_, true) || stage_ != Stage::kQuiet) return;
    quiet_.Filter(game_.Checks(state_));
  }

 private:
  enum class Stage : uint8_t { kBest, kListUrgent, kUrgent, kQuiet, kLosing };

  // Any more are tried in their turn among the urgent ones.
  static constexpr size_t kMostLosing = 32;

  // Ranks for surprises, which are taken to lie within `kMostSurprise` of 0.
  static constexpr float kMostSurprise = 32;
  static constexpr float kRanksPerNat = 256;
  static int RankOf(float surprise) {
    const float within = std::min(std::max(surprise, -kMostSurprise), kMostSurprise - 1);
    return static_cast<int>((kMostSurprise - within) * kRanksPerNat);
  }
  static float SurpriseOf(int rank) {
    return kMostSurprise - static_cast<float>(rank) / kRanksPerNat;
  }

  const Pick* Hand(Action action, bool quiet, int exchange_gain) {
    pick_ = {action, quiet, exchange_gain};
    return &pick_;
  }

  void ListAll() {
    if (!std::exchange(listed_, true)) game_.LegalActions(state_, quiet_.actions());
  }

  void ListUrgent() {
    if constexpr (!Tactical<G>) {
      ListAll();
    } else if (!listed_) {
      game_.UrgentActions(state_, urgent_.actions());
    }
    if (listed_) {
      urgent_.actions().resize(quiet_.actions().size());
      std::ranges::copy(quiet_.actions(), urgent_.actions().begin());
    }
    urgent_.Keep([&](Action action) { return game_.Urgency(state_, action); });
  }

  [[gnu::noinline]] bool RankByPolicy(auto policy) {
    float surprises[G::kMaxActions];
    if (!policy(std::span<const Action>(quiet_.actions()), surprises)) return false;
    const float* surprise = surprises;
    quiet_.Keep([&](Action action) {
      const int rank = RankOf(*surprise++);
      return game_.Urgency(state_, action) > 0 ? 0 : rank;
    });
    return true;
  }

  void ListQuiet(auto policy) {
    ListAll();
    guided_ = !only_checks_ && !quiet_.actions().empty() && RankByPolicy(policy);
    if (guided_) return;
    const auto rank = [&, mover = game_.ToAct(state_)](Action action) {
      if (game_.Urgency(state_, action) > 0) return 0;
      return QuietHistory::kMostMerit + 1 + history_->Merit(mover, ply_, TagOf(action));
    };
    if constexpr (Tactical<G>) {
      if (only_checks_) {
        const auto checks = game_.Checks(state_);
        return quiet_.Keep([&](Action action) { return checks(action) ? rank(action) : 0; });
      }
    }
    quiet_.Keep(rank);
  }

  const G& game_;
  const G::State& state_;
  const QuietHistory* history_;
  int ply_;
  ActionTag best_;
  Stage stage_ = Stage::kBest;
  // Whether `quiet_` has been filled. It holds every action until its turn comes.
  bool listed_ = false;
  bool only_checks_ = false;
  bool guided_ = false;
  Pick pick_ = {};
  size_t next_losing_ = 0;
  FixedList<Pick, kMostLosing> losing_;
  RankedActions<G> urgent_;
  RankedActions<G> quiet_;
};

}  // namespace alea::minimax
