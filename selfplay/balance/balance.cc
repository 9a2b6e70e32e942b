#include "alea/selfplay/balance/balance.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr double kFirstRoundShare = 0.25;

// After the first round: how far the probes lie from the answer so far, at most as a share of a
// key's range and in the first aim's share, and how many of the games go to that answer itself.
// Wide rounds find the slopes, and narrow ones keep the surface's bend from biasing the answer.
struct Round {
  double step;
  double change;
  double centre_share;
};
constexpr std::array<Round, kBalanceRounds - 1> kRounds = {{{0.2, 0.16, 0.2},
                                                            {0.16, 0.16, 0.2},
                                                            {0.12, 0.1, 0.3},
                                                            {0.1, 0.07, 0.4},
                                                            {0.08, 0.06, 0.5},
                                                            {0.06, 0.05, 0.6}}};
constexpr size_t kKeysMovedAtOnce = 3;
// A key must move beside many others, or their effects would pass for its own.
constexpr size_t kSurveyPasses = 3;
// Moving a key over half of its range is as bad as missing an aim by a third of its tolerance.
constexpr double kChangeWeight = 4.0 / 9;

class Search {
 public:
  explicit Search(const Balancing& balancing)
      : task_(balancing), keys_(balancing.dimensions), rng_(balancing.seed) {}

  std::optional<Balance> Find() {
    Levels centre = OriginOf(keys_);
    uint64_t left = task_.games;
    for (int round = 0; round < kBalanceRounds; ++round) {
      const uint64_t games =
          round == 0 ? std::llround(kFirstRoundShare * left) : left / (kBalanceRounds - round);
      left -= games;
      const std::vector<Levels> points = round == 0 ? Spread() : Around(centre, round);
      const double centre_share = round == 0 ? 0 : kRounds[round - 1].centre_share;
      if (!PlayRound(round, centre, points, games, centre_share)) return std::nullopt;
      centre = Best(centre, /*is_final=*/round + 1 == kBalanceRounds);
    }
    centre = WithoutIdleChanges(centre);
    Balance balance = {.levels = centre, .reachable = IsPossible(centre, 1)};
    for (size_t key = 0; key < keys_.size(); ++key) {
      balance.intervals.emplace_back(Edge(centre, key, -1), Edge(centre, key, 1));
    }
    balance.surfaces = std::move(surfaces_);
    balance.probes = std::move(probes_);
    return balance;
  }

  std::optional<std::vector<Estimate>> Survey() {
    const Levels origin = OriginOf(keys_);
    std::vector<Levels> points;
    std::vector<size_t> order(keys_.size());
    std::iota(order.begin(), order.end(), 0);
    const size_t at_once = std::clamp<size_t>(keys_.size() / 3, 1, kKeysMovedAtOnce);
    for (size_t pass = 0; pass < kSurveyPasses * at_once; ++pass) {
      rng_.Shuffle(std::span(order));
      for (size_t first = 0; first < order.size(); first += at_once) {
        std::array<Levels, 2> pair = {origin, origin};
        for (size_t i = first; i < std::min(first + at_once, order.size()); ++i) {
          const size_t high = rng_.Below(2);
          pair[high][order[i]] = keys_[order[i]].levels - 1;
          pair[1 - high][order[i]] = 0;
        }
        points.insert(points.end(), pair.begin(), pair.end());
      }
    }
    if (!PlayRound(0, origin, points, task_.games, 0.1)) return std::nullopt;
    std::vector<Estimate> effects(keys_.size());
    for (size_t key = 0; key < keys_.size(); ++key) {
      effects[key] = EffectOf(surfaces_[0], keys_, origin, key);
    }
    return effects;
  }

 private:
  bool Allows(const Levels& levels) {
    if (!task_.allows) return true;
    const auto [entry, is_new] = allowed_.try_emplace(levels);
    if (is_new) entry->second = task_.allows(levels);
    return entry->second;
  }

  // A Latin hypercube that takes in both ends of each key.
  std::vector<Levels> Spread() {
    size_t count = 6 + 4 * keys_.size();
    for (const Dimension& key : keys_) {
      if (!key.ordered) count = std::max<size_t>(count, key.levels);
    }
    std::vector<Levels> points(count);
    for (const Dimension& key : keys_) {
      std::vector<int> column(count);
      for (size_t i = 0; i < count; ++i) {
        column[i] = static_cast<int>(std::lround(i * (key.levels - 1.0) / (count - 1.0)));
      }
      rng_.Shuffle(std::span(column));
      for (size_t i = 0; i < count; ++i) points[i].push_back(column[i]);
    }
    return points;
  }

  // To both sides along a few keys, which take turns.
  std::vector<Levels> Around(const Levels& centre, int round) {
    std::vector<Levels> points;
    for (size_t i = 0; i < std::min(keys_.size(), kKeysMovedAtOnce); ++i) {
      const size_t key = (round * kKeysMovedAtOnce + i) % keys_.size();
      const int last = keys_[key].levels - 1;
      for (const int side : {-1, 1}) {
        Levels point = centre;
        double step = kRounds[round - 1].step * last;
        const auto move = [&] {
          const int level = centre[key] + side * std::max<int>(1, std::lround(step));
          point[key] = std::clamp(level, 0, last);
        };
        move();
        const double change = std::abs(surfaces_[0].Mean(point) - surfaces_[0].Mean(centre));
        if (task_.aims[0].is_share) step *= std::min(1.0, kRounds[round - 1].change / change);
        move();
        if (!keys_[key].ordered) point[key] = static_cast<int>(rng_.Below(last + 1));
        points.push_back(point);
      }
    }
    return points;
  }

  // The centre gets `centre_share` of the games, and as much of the rest as any of `points`.
  bool PlayRound(int round, const Levels& centre, std::vector<Levels> points, uint64_t games,
                 double centre_share) {
    if (task_.adapt && !task_.adapt(round, centre)) return false;
    points.push_back(centre);
    std::erase_if(points, [&](const Levels& point) { return !Allows(point); });
    if (points.empty()) throw InputError("the rules allow none of the settings that were drawn");
    std::map<Levels, double> shares;
    for (const Levels& point : points) shares[point] += (1 - centre_share) / points.size();
    shares[points.back()] += centre_share;
    double planned = 0;
    uint64_t played = 0;
    for (const auto& [levels, share] : shares) {
      planned += share * games;
      Probe probe = {round, levels, static_cast<uint64_t>(std::llround(planned)) - played};
      played += probe.games;
      if (probe.games == 0) continue;
      if (!task_.play(probe)) return false;
      probes_.push_back(std::move(probe));
      strangeness_.push_back(task_.adapt ? DistanceBetween(levels, centre) : 0);
    }
    Refit();
    return true;
  }

  double DistanceBetween(const Levels& a, const Levels& b) const {
    double squares = 0;
    for (size_t i = 0; i < keys_.size(); ++i) squares += std::pow(keys_[i].Distance(a[i], b[i]), 2);
    return std::sqrt(squares);
  }

  void Refit() {
    surfaces_.clear();
    for (size_t aim = 0; aim < task_.aims.size(); ++aim) {
      std::vector<Surface::Observation> seen;
      for (size_t i = 0; i < probes_.size(); ++i) {
        const Probe& probe = probes_[i];
        if (probe.readings[aim].games == 0) continue;
        seen.push_back(
            {probe.levels, probe.readings[aim], task_.adapt ? probe.round : -1, strangeness_[i]});
      }
      if (seen.empty()) {
        throw InputError(
            "the games have not given {}. It may need more --games; `alea study` shows "
            "which figures this game has",
            Quoted(task_.aims[aim].name));
      }
      surfaces_.emplace_back(keys_, std::move(seen), task_.aims[aim].is_share);
    }
  }

  // The final answer must also be one that the games have borne out.
  double Cost(const Levels& levels, bool is_final) const {
    double cost = 0;
    for (size_t i = 0; i < surfaces_.size(); ++i) {
      const Aim& aim = task_.aims[i];
      cost += std::pow((surfaces_[i].Mean(levels) - aim.value) / aim.tolerance, 2);
      if (!is_final) continue;
      const Estimate figure = surfaces_[i].At(levels);
      cost += std::pow((figure.high - figure.low) / 4 / aim.tolerance, 2);
    }
    for (size_t i = 0; i < keys_.size(); ++i) {
      if (!keys_[i].origin) continue;
      cost += kChangeWeight * std::pow(keys_[i].Distance(levels[i], *keys_[i].origin), 2);
    }
    return cost;
  }

  // Moves one key or two at a time, since the settings that meet an aim lie along a slanted valley.
  std::pair<double, Levels> Descend(Levels levels, bool is_final) {
    double cost = Cost(levels, is_final);
    const auto improves = [&](size_t a, double step_a, size_t b, double step_b) {
      Levels next = levels;
      for (const auto& [key, step] : {std::pair(a, step_a), std::pair(b, step_b)}) {
        if (step == 0) continue;
        const int last = keys_[key].levels - 1;
        const double by = std::copysign(std::max(1.0, std::round(std::abs(step) * last)), step);
        next[key] = std::clamp(next[key] + static_cast<int>(by), 0, last);
      }
      const double next_cost = Cost(next, is_final);
      if (next_cost >= cost || !Allows(next)) return false;
      std::tie(cost, levels) = std::pair(next_cost, next);
      return true;
    };
    const double finest = 0.6 / std::ranges::max(keys_, {}, &Dimension::levels).levels;
    for (double step = 0.5; step > finest;) {
      bool moved = false;
      for (size_t a = 0; a < keys_.size(); ++a) {
        for (const double along : {-step, step}) {
          moved |= improves(a, along, a, 0);
          for (size_t b = 0; b < keys_.size(); ++b) {
            for (const double ratio : {-1.0, -0.5, -0.2, 0.2, 0.5, 1.0}) {
              moved |= b != a && improves(a, along, b, ratio * step);
            }
          }
        }
      }
      if (!moved) step /= 2;
    }
    return {cost, levels};
  }

  Levels Best(const Levels& centre, bool is_final) {
    std::vector<Levels> starts = Spread();
    for (const Probe& probe : probes_) starts.push_back(probe.levels);
    std::multimap<double, Levels> ranked;
    for (const Levels& start : starts) ranked.emplace(Cost(start, is_final), start);
    std::pair<double, Levels> best = {HUGE_VAL, probes_.front().levels};
    if (Allows(centre)) best = Descend(centre, is_final);
    size_t tries = 0;
    for (const auto& [cost, start] : ranked) {
      if (!Allows(start)) continue;
      best = std::min(best, Descend(start, is_final));
      if (++tries > keys_.size() / 2) break;
    }
    return best.second;
  }

  // Puts back each key whose change is not clearly of use, as long as that loses no aim.
  Levels WithoutIdleChanges(const Levels& answer) {
    const Levels origin = OriginOf(keys_);
    const bool is_hopeless = !IsPossible(answer, 1);
    Levels levels = answer;
    for (size_t key = 0; key < keys_.size(); ++key) {
      Levels back = levels;
      back[key] = origin[key];
      bool is_idle = keys_[key].origin && Allows(back);
      for (size_t i = 0; i < surfaces_.size() && is_idle; ++i) {
        const Aim& aim = task_.aims[i];
        const Estimate change = surfaces_[i].Change(answer, back);
        const Estimate figure = surfaces_[i].At(answer);
        // Where the games are few, a miss as large as their own error is none.
        const double slack = std::max(aim.tolerance / 3, (figure.high - figure.low) / 4);
        is_idle = change.low <= 0 && change.high >= 0 &&
                  (is_hopeless || std::abs(surfaces_[i].Mean(back) - aim.value) <= slack);
      }
      if (is_idle) levels = back;
    }
    return levels;
  }

  // Whether each figure's interval comes within `tolerances` times its tolerance of the aim.
  bool IsPossible(const Levels& levels, double tolerances) const {
    for (size_t i = 0; i < surfaces_.size(); ++i) {
      const Estimate figure = surfaces_[i].At(levels);
      const double slack = tolerances * task_.aims[i].tolerance;
      const double aim = task_.aims[i].value;
      if (figure.low - slack > aim || figure.high + slack < aim) return false;
    }
    return true;
  }

  int Edge(Levels levels, size_t key, int side) const {
    for (int edge = levels[key];; edge += side) {
      levels[key] = edge + side;
      const bool in_range =
          keys_[key].ordered && levels[key] >= 0 && levels[key] < keys_[key].levels;
      if (!in_range || !IsPossible(levels, 0)) return edge;
    }
  }

  const Balancing& task_;
  const std::vector<Dimension>& keys_;
  Rng rng_;
  std::map<Levels, bool> allowed_;
  std::vector<Probe> probes_;
  // For each probe, as in `Surface::Observation`.
  std::vector<double> strangeness_;
  std::vector<Surface> surfaces_;
};

}  // namespace

std::optional<Balance> FindBalance(const Balancing& balancing) { return Search(balancing).Find(); }

std::optional<std::vector<Estimate>> SurveyKeys(const Balancing& balancing) {
  return Search(balancing).Survey();
}

Levels OriginOf(std::span<const Dimension> dimensions) {
  Levels levels;
  for (const Dimension& key : dimensions) {
    const double last = key.levels - 1;
    levels.push_back(
        static_cast<int>(std::lround(std::clamp(key.origin.value_or(last / 2), 0.0, last))));
  }
  return levels;
}

Estimate EffectOf(const Surface& surface, std::span<const Dimension> dimensions, Levels levels,
                  size_t key) {
  std::vector<Levels> ends;
  for (levels[key] = 0; levels[key] < dimensions[key].levels; ++levels[key]) ends.push_back(levels);
  if (!dimensions[key].ordered) {
    std::ranges::stable_sort(ends, {}, [&](const Levels& end) { return surface.Mean(end); });
  }
  return surface.Change(ends.front(), ends.back());
}

}  // namespace alea
