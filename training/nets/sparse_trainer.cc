#include "alea/training/nets/sparse_trainer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/selfplay/play/threads.h"
#include "alea/training/nets/head_gradient.h"
#include "alea/training/nets/lazy_adam.h"
#include "alea/training/nets/row_index.h"
#include "alea/training/nets/sparse_start.h"

namespace alea {
namespace {

// `SparseNet` holds its weights in this many steps to the unit.
constexpr float kInputSteps = 1024;
constexpr float kHeadSteps = 2048;

// The order of `sparse::kTerms`, and then the shared rows.
enum Parameter : uint8_t {
  kInput,
  kInputBias,
  kValue,
  kValueBucket,
  kValueBias,
  kInner,
  kInnerBias,
  kPolicy,
  kPolicyBias,
  kPolicyClass,
  kShared,
};
static_assert(kShared == sparse::kTerms.size());

// A part of a batch stays in one core's cache.
constexpr size_t kMostPartSamples = 256;
constexpr size_t kLeastPartSamples = 64;
constexpr size_t kRowsPerTask = 32;
// The classes' slopes are summed in fixed point, where the order makes no difference.
constexpr float kFixedPoint = 0x1p40f;

using Row = std::array<float, sparse::kMaxWidth>;

class SparseTrainer final : public Trainer {
 public:
  explicit SparseTrainer(const TrainerOptions& options)
      : value_weight_(options.value_weight),
        threads_(options.threads),
        rounds_(options.sparse.squared || !options.sparse.lean),
        shape_(SparseShapeOf(options)),
        width_(shape_.width),
        counts_(shape_.counts),
        adam_(options.adam) {
    ListTasks(options.encoding);
    Tensors start = StartingWeights(options, shape_, groups_);
    for (float& value : start[sparse::kPolicyClass].values) value /= kClassGain;
    for (const sparse::Term& term : sparse::kTerms) adam_.Add(term.tensor, start[term.tensor]);
    adam_.Add(kSharedRows, start[kSharedRows]);
    folded_.resize(adam_[kInput].weights.size());
    for (const Parameter matrix : {kInput, kValueBucket, kInner, kPolicy}) {
      gradients_[matrix].resize(adam_[matrix].weights.size());
    }
  }

  Losses Step(const Samples& batch, float learning_rate) override {
    return StepOn(batch.size(), SlicesOf(batch), learning_rate);
  }

  Losses StepOn(size_t size, const SampleSource& source, float learning_rate) override {
    const Losses losses = Pass(size, source);
    if (!std::isfinite(losses.value + losses.policy)) return losses;
    adam_.BeginStep(learning_rate);
    ForEachGradient([&](Parameter parameter, size_t row, const float* gradient) {
      adam_.Update(parameter, row, gradient);
    });
    return losses;
  }

  Tensors Gradients(const Samples& batch) override {
    Pass(batch.size(), SlicesOf(batch));
    std::array<AlignedFloats, kShared + 1> all;
    for (size_t i = 0; i < all.size(); ++i) all[i].resize(adam_[i].weights.size());
    ForEachGradient([&](Parameter parameter, size_t row, const float* gradient) {
      const size_t columns = adam_[parameter].columns;
      std::copy_n(gradient, columns, &all[parameter][row * columns]);
    });
    Tensors named;
    for (size_t i = 0; i < all.size(); ++i) {
      if (!all[i].empty()) named[adam_[i].name] = adam_[i].TensorOf(all[i]);
    }
    return named;
  }

  void UpdateAverage(float keep) override { adam_.UpdateAverage(keep); }

  Tensors Export() const override {
    Tensors model;
    shape_.Describe(model);
    for (size_t i = 0; i < kShared; ++i) {
      if (!adam_[i].average.empty()) model[adam_[i].name] = adam_[i].TensorOf(adam_[i].average);
    }
    for (float& value : model[sparse::kPolicyClass].values) value *= kClassGain;
    float* const input = model[sparse::kInputWeight].values.data();
    for (int group = 0; group < groups_; ++group) {
      for (const size_t row : input_tasks_[group]) {
        float* const own = input + row * width_;
        kernels_.add(own, &adam_[kShared].average[group * width_], width_, own);
      }
    }
    // Many inputs, or a square, would magnify the gap between these weights and the integers that
    // search makes of them.
    for (const sparse::Term& term : sparse::kTerms) {
      const auto tensor = model.find(term.tensor);
      if (!rounds_ || !term.wide || tensor == model.end()) continue;
      const float steps = term.layer == sparse::Layer::kHidden ? kInputSteps : kHeadSteps;
      for (float& value : tensor->second.values) value = std::nearbyint(value * steps) / steps;
    }
    return model;
  }

  void Predict(const LeafBatch& leaves, Predictions& predictions) const override {
    SparseNet({{.architecture = sparse::kArchitecture}, Export()}).Evaluate(leaves, predictions);
  }

  Tensors Save() const override { return adam_.Save(); }
  void Restore(const Tensors& state) override { adam_.Restore(state); }

 private:
  // A run of a batch's samples, for one thread.
  struct Part {
    size_t first = 0;
    Samples samples;
    RowIndex features;
    HeadGradient buckets;
    HeadGradient units;
    HeadGradient slots;
    // By key.
    std::vector<float> logit_slopes;
    std::vector<int64_t> class_slopes;
    Losses sums;
  };

  // A task for each group of inputs, and then for runs of the others.
  void ListTasks(const Encoding& encoding) {
    for (const int group : encoding.groups | std::views::take(counts_.features)) {
      groups_ = std::max(groups_, group + 1);
    }
    input_tasks_.resize(groups_);
    for (int row = 0; row < counts_.features; ++row) {
      const int group = row < std::ssize(encoding.groups) ? encoding.groups[row] : -1;
      if (group < 0 &&
          (std::ssize(input_tasks_) == groups_ || input_tasks_.back().size() == kRowsPerTask)) {
        input_tasks_.emplace_back();
      }
      (group < 0 ? input_tasks_.back() : input_tasks_[group]).push_back(row);
    }
  }

  void Parallel(size_t count, const std::function<void(size_t)>& work) const {
    ParallelFor(count, threads_, work);
  }

  void Draw(size_t size, const SampleSource& source) {
    const size_t threads = std::clamp<size_t>(size / kLeastPartSamples, 1, threads_);
    parts_.resize(threads *
                  ((size + threads * kMostPartSamples - 1) / (threads * kMostPartSamples)));
    Parallel(parts_.size(), [&](size_t i) {
      Part& part = parts_[i];
      part.first = size * i / parts_.size();
      source(part.first, size * (i + 1) / parts_.size() - part.first, part.samples);
      DropUnknownIndices(part.samples.leaves);
      part.features.Count(counts_.features, part.samples.leaves.features, std::identity());
    });
  }

  void DropUnknownIndices(LeafBatch& leaves) const {
    for (PolicyKey& key : leaves.keys) key = KnownPart(counts_, key);
    uint32_t kept = 0;
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const std::span<const uint16_t> features = leaves.FeaturesOf(leaf);
      leaves.feature_starts[leaf] = kept;
      kept += KeepKnown(counts_, features, leaves.features.data() + kept);
    }
    leaves.features.resize(leaves.feature_starts.back() = kept);
  }

  void Fold(size_t task) {
    for (const size_t row : input_tasks_[task]) {
      if (!UsesFeature(row)) continue;
      float* const folded = &folded_[row * width_];
      if (std::cmp_less(task, groups_)) {
        kernels_.add(adam_[kInput].Row(row), adam_[kShared].Row(task), width_, folded);
      } else {
        std::copy_n(adam_[kInput].Row(row), width_, folded);
      }
    }
  }

  Losses Pass(size_t size, const SampleSource& source) {
    Draw(size, source);
    Parallel(input_tasks_.size(), [&](size_t task) { Fold(task); });
    hidden_.resize(size * width_);
    hidden_slopes_.resize(size * width_);
    inner_.resize(size * shape_.inner_width);
    value_slopes_.resize(size);
    AlignedFloats classes = adam_[kPolicyClass].weights;
    for (float& value : classes) value *= kClassGain;
    const auto at = [&](Parameter parameter) { return adam_[parameter].Row(0); };
    const SparseWeights weights = {shape_,          folded_.data(),   at(kInputBias),
                                   at(kValue),      at(kValueBucket), at(kValueBias),
                                   at(kInner),      at(kInnerBias),   at(kPolicy),
                                   at(kPolicyBias), classes.data()};
    const float share = 1 / static_cast<float>(size);
    Parallel(parts_.size(), [&](size_t i) {
      Part& part = parts_[i];
      part.logit_slopes.resize(part.samples.policy.size());
      part.sums = kernels_.pass(
          weights, part.samples, share * value_weight_, share,
          {&hidden_[part.first * width_], &hidden_slopes_[part.first * width_],
           inner_.data() + part.first * shape_.inner_width, &value_slopes_[part.first],
           part.logit_slopes.data(), part.buckets.uses(), part.units.uses(), part.slots.uses()});
      if (std::isfinite(part.sums.policy)) Index(part);
    });
    Losses losses;
    for (const Part& part : parts_) {
      losses = {losses.value + share * part.sums.value, losses.policy + share * part.sums.policy};
    }
    return losses;
  }

  void Index(Part& part) const {
    const LeafBatch& leaves = part.samples.leaves;
    part.buckets.Index(shape_.buckets, part.first);
    part.units.Index(shape_.inner_width, part.first);
    part.slots.Index(counts_.slots, part.first);
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const auto sample = static_cast<uint16_t>(part.first + leaf);
      for (const uint16_t feature : leaves.FeaturesOf(leaf)) part.features.Place(feature, sample);
    }
    part.class_slopes.assign(counts_.classes, 0);
    for (size_t i = 0; i < leaves.keys.size(); ++i) {
      const auto slope = static_cast<int64_t>(part.logit_slopes[i] * kFixedPoint);
      const PolicyKey key = leaves.keys[i];
      part.class_slopes[key.action_class] += slope;
      if (key.second_class != 0) part.class_slopes[key.second_class] += slope;
    }
  }

  // Gives `use` the gradient of each row that the last pass used, from any thread. A thread takes
  // its share of a matrix through one part after another, while that part is in its cache.
  void ForEachGradient(const auto& use) {
    const size_t shares = (threads_ + 1) / 2;
    for (const Parameter bias : {kInnerBias, kPolicyBias}) {
      gradients_[bias].assign(adam_[bias].columns, 0);
    }
    const AlignedFloats& policy_layer = shape_.inner_width > 0 ? inner_ : hidden_;
    Parallel(2 * shares + 1, [&](size_t task) {
      if (task < shares) return InputGradients(task, shares, use);
      if (task == 2 * shares) return DenseGradients(use);
      const Share share = {task - shares, shares};
      HeadGradients(&Part::slots, kPolicy, gradients_[kPolicyBias].data(), policy_layer, share,
                    use);
      HeadGradients(&Part::units, kInner, gradients_[kInnerBias].data(), hidden_, share, use);
      std::vector<float> no_bias(shape_.buckets);
      HeadGradients(&Part::buckets, kValueBucket, no_bias.data(), hidden_, share, use);
    });
    use(kPolicyBias, 0, gradients_[kPolicyBias].data());
    if (shape_.inner_width > 0) use(kInnerBias, 0, gradients_[kInnerBias].data());
  }

  bool UsesFeature(size_t row) const {
    return std::ranges::any_of(
        parts_, [&](const Part& part) { return !part.features.SamplesOf(row).empty(); });
  }

  // This and `HeadGradients` leave their sums at 0, for the next step.
  void InputGradients(size_t share, size_t shares, const auto& use) {
    for (const Part& part : parts_) {
      for (size_t task = share; task < input_tasks_.size(); task += shares) {
        for (const size_t row : input_tasks_[task]) {
          const std::span<const uint16_t> samples = part.features.SamplesOf(row);
          if (samples.empty()) continue;
          kernels_.add_rows(hidden_slopes_.data(), width_, samples.data(), nullptr, samples.size(),
                            &gradients_[kInput][row * width_]);
        }
      }
    }
    for (size_t task = share; task < input_tasks_.size(); task += shares) {
      alignas(64) Row shared;
      std::fill_n(shared.begin(), width_, 0.0f);
      bool any = false;
      for (const size_t row : input_tasks_[task]) {
        if (!UsesFeature(row)) continue;
        any = true;
        float* const gradient = &gradients_[kInput][row * width_];
        use(kInput, row, gradient);
        kernels_.add(shared.data(), gradient, width_, shared.data());
        std::fill_n(gradient, width_, 0.0f);
      }
      if (any && std::cmp_less(task, groups_)) use(kShared, task, shared.data());
    }
  }

  struct Share {
    size_t number;
    size_t count;
  };

  void HeadGradients(HeadGradient Part::* head, Parameter matrix, float* biases,
                     const AlignedFloats& layer, Share share, const auto& use) {
    const size_t width = adam_[matrix].columns;
    const size_t first = adam_[matrix].rows() * share.number / share.count;
    const size_t end = adam_[matrix].rows() * (share.number + 1) / share.count;
    float* const sums = gradients_[matrix].data();
    for (const Part& part : parts_) {
      for (size_t row = first; row < end; ++row) {
        (part.*head).AddTo(kernels_, layer.data(), width, row, sums + row * width, biases[row]);
      }
    }
    for (size_t row = first; row < end; ++row) {
      const auto uses = [&](const Part& part) { return (part.*head).Uses(row); };
      if (std::ranges::none_of(parts_, uses)) continue;
      use(matrix, row, sums + row * width);
      std::fill_n(sums + row * width, width, 0.0f);
    }
  }

  // Those that every sample uses, and the classes.
  void DenseGradients(const auto& use) const {
    std::vector<uint16_t> all(value_slopes_.size());
    std::iota(all.begin(), all.end(), 0);
    AlignedFloats gradient(width_);
    kernels_.add_rows(hidden_slopes_.data(), width_, all.data(), nullptr, all.size(),
                      gradient.data());
    use(kInputBias, 0, gradient.data());
    gradient.assign(width_, 0);
    kernels_.add_rows(hidden_.data(), width_, all.data(), value_slopes_.data(), all.size(),
                      gradient.data());
    use(kValue, 0, gradient.data());
    gradient.assign(adam_[kValueBias].columns, 0);
    gradient[0] = std::accumulate(value_slopes_.begin(), value_slopes_.end(), 0.0f);
    use(kValueBias, 0, gradient.data());
    gradient.assign(adam_[kPolicyClass].columns, 0);
    for (int64_t i = 0; i < counts_.classes; ++i) {
      int64_t sum = 0;
      for (const Part& part : parts_) sum += part.class_slopes[i];
      gradient[i] = static_cast<float>(sum) * (kClassGain / kFixedPoint);
    }
    use(kPolicyClass, 0, gradient.data());
  }

  const float value_weight_;
  const int threads_;
  const bool rounds_;
  const sparse::Shape shape_;
  const size_t width_;
  const IndexCounts counts_;
  const GradientKernels& kernels_ = DefaultGradientKernels();
  LazyAdam adam_;
  int groups_ = 0;
  std::vector<std::vector<size_t>> input_tasks_;

  // Of the batch under way. A row of `folded_` is an input's own plus its group's.
  std::vector<Part> parts_;
  AlignedFloats folded_;
  AlignedFloats hidden_;
  AlignedFloats hidden_slopes_;
  std::vector<float> value_slopes_;
  AlignedFloats inner_;
  // Only of the matrices, and of the heads' biases.
  std::array<AlignedFloats, kShared> gradients_;
};

}  // namespace

std::unique_ptr<Trainer> NewSparseTrainer(const TrainerOptions& options) {
  return std::make_unique<SparseTrainer>(options);
}

}  // namespace alea
