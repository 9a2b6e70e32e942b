#pragma once

#include <cassert>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/game/game.h"
#include "alea/core/util/growing_array.h"

namespace alea {

template <typename G>
using FeatureList = FixedList<uint16_t, G::kMaxFeatures>;

// A game most of whose features say what stands where, and so change little from state to state.
template <typename G>
concept Incremental =
    Learnable<G> && requires(const G game, const G::State state, G::Placement seen,
                             FeatureList<G> list, uint16_t* features) {
      // Which of `G::kViews` ways of looking at the board the state's features take.
      { game.ViewOf(state) } -> std::same_as<int>;
      // Brings `seen`, which starts empty and serves one view, up to the state. Lists the features
      // that this adds, and those that it removes.
      game.UpdatePlacement(state, seen, list, list);
      // As `Features`, without those of the placement, which that lists first.
      { game.OtherFeatures(state, features) } -> std::same_as<int>;
    };

// Sums every feature of the state, with no accumulator.
template <Learnable G>
float FreshMoverValue(const G& game, const SparseNet& net, const typename G::State& state,
                      int16_t* hidden) {
  uint16_t features[G::kMaxFeatures];
  const size_t count = game.Features(state, features);
  return net.MoverValue({features, count}, hidden);
}

// The hidden layer's sums for the last placement in each view, as in NNUE. Search moves in small
// steps, so it needs no hooks to make the next placement a matter of a few rows.
template <Learnable G>
class Accumulators {
 public:
  Accumulators(const G& /*game*/, const SparseNet& /*net*/) {}

  static float MoverValue(const G& game, const SparseNet& net, const G::State& state,
                          int16_t* hidden) {
    return FreshMoverValue(game, net, state, hidden);
  }
};

template <Incremental G>
class Accumulators<G> {
 public:
  Accumulators(const G& game, const SparseNet& net)
      : knows_all_(net.shape().counts.features >= game.encoding().features) {
    for (View& view : views_) view.accumulator = net.EmptyAccumulator();
  }

  float MoverValue(const G& game, const SparseNet& net, const G::State& state, int16_t* hidden) {
    View& view = views_[game.ViewOf(state)];
    FeatureList<G> added;
    FeatureList<G> removed;
    game.UpdatePlacement(state, view.seen, added, removed);
    if (!net.Update(added, removed, view.accumulator.data())) [[unlikely]] {
      return Overflow(game, net, state, view, hidden);
    }
    uint16_t features[G::kMaxFeatures];
    const std::span<uint16_t> others(features, game.OtherFeatures(state, features));
    const float value =
        net.MoverValue(view.accumulator.data(), knows_all_ ? others : net.Known(others), hidden);
    assert(value == FreshMoverValue(game, net, state, hidden));
    return value;
  }

 private:
  struct View {
    G::Placement seen = {};
    std::vector<int16_t> accumulator;
  };

  [[gnu::noinline]] static float Overflow(const G& game, const SparseNet& net,
                                          const G::State& state, View& view, int16_t* hidden) {
    view.seen = {};
    view.accumulator = net.EmptyAccumulator();
    return FreshMoverValue(game, net, state, hidden);
  }

  bool knows_all_;
  View views_[G::kViews];
};

// The sparse net inside search. An instance belongs to one search.
template <Learnable G>
class NetEvaluator {
 public:
  NetEvaluator(const G& game, std::shared_ptr<const SparseNet> net)
      : game_(game), net_(std::move(net)), width_(net_->width()), accumulators_(game, *net_) {}

  // A copy, as for another thread, does not take over the work kept for nodes.
  NetEvaluator(const NetEvaluator& other) : NetEvaluator(other.game_, other.net_) {}
  NetEvaluator(NetEvaluator&&) noexcept = default;
  NetEvaluator& operator=(const NetEvaluator&) = delete;

  size_t BytesPerNode() const { return width_ * sizeof(int16_t); }

  float WhiteValue(const G::State& state, uint32_t node = 0) {
    const size_t end = (size_t{node} + 1) * width_;
    if (hidden_.size() < end) hidden_.Extend(end - hidden_.size());
    return ValueFor(game_.ToAct(state),
                    accumulators_.MoverValue(game_, *net_, state, &hidden_[node * width_]));
  }

  void Logits(const G::State& state, uint32_t node, std::span<const typename G::Action> actions,
              float* logits) {
    PolicyKey keys[G::kMaxActions];
    game_.PolicyKeys(state, actions, keys);
    net_->Logits(&hidden_[node * width_], {keys, actions.size()}, logits);
  }

 private:
  const G& game_;
  std::shared_ptr<const SparseNet> net_;
  size_t width_;
  Accumulators<G> accumulators_;
  // The hidden layer of each node.
  GrowingArray<int16_t> hidden_;
};

}  // namespace alea
