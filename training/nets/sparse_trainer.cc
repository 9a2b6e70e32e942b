#include "alea/training/nets/sparse_trainer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "alea/core/dice/rng.h"
#include "alea/core/eval/sparse_net.h"
#include "alea/selfplay/play/threads.h"
#include "alea/training/nets/lazy_adam.h"
#include "alea/training/nets/row_index.h"

namespace alea {
namespace {

// The order of `sparse::kTerms`, and then the shared rows.
enum Parameter : uint8_t {
  kInput,
  kInputBias,
  kValue,
  kValueBias,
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
        width_(options.width),
        counts_(options.encoding.Counts()),
        adam_(options.adam) {
    ListTasks(options.encoding);
    Rng rng = Rng::For(options.seed, 0, Stream::kTraining);
    const auto random = [&](std::vector<int64_t> shape, float spread) {
      Tensor tensor = Tensor::Of(std::move(shape));
      if (options.start != nullptr) return tensor;
      for (float& value : tensor.values) value = spread * (2 * rng.UniformFloat() - 1);
      return tensor;
    };
    for (const sparse::Term& term : sparse::kTerms) {
      Tensor tensor = random(term.Shape(counts_, options.width), term.spread);
      if (options.start != nullptr) {
        const auto found = options.start->find(term.tensor);
        if (found == options.start->end() || found->second.shape != tensor.shape) {
          throw InputError("the tensor '{}' of the model to start from does not fit", term.tensor);
        }
        tensor = found->second;
      }
      for (float& value : tensor.values) value /= GainOf(term);
      adam_.Add(term.tensor, tensor);
    }
    adam_.Add(kSharedRows, random({std::max<int64_t>(groups_, 1), options.width}, 0.03f));
    folded_.resize(adam_[kInput].weights.size());
    input_gradients_.resize(adam_[kInput].weights.size());
    slot_gradients_.resize(adam_[kPolicy].weights.size());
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
    for (size_t i = 0; i < all.size(); ++i) named[adam_[i].name] = adam_[i].TensorOf(all[i]);
    return named;
  }

  void UpdateAverage(float keep) override { adam_.UpdateAverage(keep); }

  Tensors Export() const override {
    Tensors model;
    for (size_t i = 0; i < kShared; ++i) model[adam_[i].name] = adam_[i].TensorOf(adam_[i].average);
    for (float& value : model[sparse::kPolicyClass].values) value *= kClassGain;
    float* const input = model[sparse::kInputWeight].values.data();
    for (int group = 0; group < groups_; ++group) {
      for (const size_t row : input_tasks_[group]) {
        float* const own = input + row * width_;
        kernels_.add(own, &adam_[kShared].average[group * width_], width_, own);
      }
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
    RowIndex slots;
    // By key, and by place in `slots`.
    std::vector<float> logit_slopes;
    std::vector<float> slot_slopes;
    std::vector<int64_t> class_slopes;
    Losses sums;
  };

  static float GainOf(const sparse::Term& term) {
    return term.axis == sparse::Axis::kClass ? kClassGain : 1;
  }

  // A task for each group of inputs, and then for runs of the others.
  void ListTasks(const Encoding& encoding) {
    groups_ = encoding.groups.empty() ? 0 : std::max(std::ranges::max(encoding.groups) + 1, 0);
    input_tasks_.resize(groups_);
    for (int row = 0; row < encoding.features; ++row) {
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
      const LeafBatch& leaves = part.samples.leaves;
      part.features.Count(counts_.features, leaves.features, std::identity());
      part.slots.Count(counts_.slots, leaves.keys, std::mem_fn(&PolicyKey::slot));
    });
  }

  void Fold(size_t task) {
    for (const size_t row : input_tasks_[task]) {
      if (!Uses(&Part::features, row)) continue;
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
    value_slopes_.resize(size);
    AlignedFloats classes = adam_[kPolicyClass].weights;
    for (float& value : classes) value *= kClassGain;
    const SparseWeights weights = {folded_.data(),        adam_[kInputBias].Row(0),
                                   adam_[kValue].Row(0),  adam_[kValueBias].Row(0),
                                   adam_[kPolicy].Row(0), adam_[kPolicyBias].Row(0),
                                   classes.data(),        width_};
    const float share = 1 / static_cast<float>(size);
    Parallel(parts_.size(), [&](size_t i) {
      Part& part = parts_[i];
      part.logit_slopes.resize(part.samples.policy.size());
      part.sums =
          kernels_.pass(weights, part.samples, share * value_weight_, share,
                        {&hidden_[part.first * width_], &hidden_slopes_[part.first * width_],
                         &value_slopes_[part.first], part.logit_slopes.data()});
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
    part.slot_slopes.resize(leaves.keys.size());
    part.class_slopes.assign(counts_.classes, 0);
    const float* slope = part.logit_slopes.data();
    for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const auto sample = static_cast<uint16_t>(part.first + leaf);
      for (const uint16_t feature : leaves.FeaturesOf(leaf)) part.features.Place(feature, sample);
      for (const PolicyKey key : leaves.KeysOf(leaf)) {
        part.slot_slopes[part.slots.Place(key.slot, sample)] = *slope;
        part.class_slopes[key.action_class] += static_cast<int64_t>(*slope++ * kFixedPoint);
      }
    }
  }

  // Gives `use` the gradient of each row that the last pass used, from any thread. A thread takes
  // its share of a matrix through one part after another, while that part is in its cache.
  void ForEachGradient(const auto& use) {
    const size_t shares = (threads_ + 1) / 2;
    slot_biases_.assign(adam_[kPolicyBias].columns, 0);
    Parallel(2 * shares + 1, [&](size_t task) {
      if (task < shares) return InputGradients(task, shares, use);
      if (task < 2 * shares) return SlotGradients(task - shares, shares, use);
      DenseGradients(use);
    });
    use(kPolicyBias, 0, slot_biases_.data());
  }

  bool Uses(RowIndex Part::* index, size_t row) const {
    return std::ranges::any_of(
        parts_, [&](const Part& part) { return !(part.*index).SamplesOf(row).empty(); });
  }

  // This and `SlotGradients` leave their sums at 0, for the next step.
  void InputGradients(size_t share, size_t shares, const auto& use) {
    for (const Part& part : parts_) {
      for (size_t task = share; task < input_tasks_.size(); task += shares) {
        for (const size_t row : input_tasks_[task]) {
          const std::span<const uint16_t> samples = part.features.SamplesOf(row);
          if (samples.empty()) continue;
          kernels_.add_rows(hidden_slopes_.data(), width_, samples.data(), nullptr, samples.size(),
                            &input_gradients_[row * width_]);
        }
      }
    }
    for (size_t task = share; task < input_tasks_.size(); task += shares) {
      alignas(64) Row shared;
      std::fill_n(shared.begin(), width_, 0.0f);
      bool any = false;
      for (const size_t row : input_tasks_[task]) {
        if (!Uses(&Part::features, row)) continue;
        any = true;
        float* const gradient = &input_gradients_[row * width_];
        use(kInput, row, gradient);
        kernels_.add(shared.data(), gradient, width_, shared.data());
        std::fill_n(gradient, width_, 0.0f);
      }
      if (any && std::cmp_less(task, groups_)) use(kShared, task, shared.data());
    }
  }

  void SlotGradients(size_t share, size_t shares, const auto& use) {
    const size_t first = counts_.slots * share / shares;
    const size_t end = counts_.slots * (share + 1) / shares;
    for (const Part& part : parts_) {
      for (size_t slot = first; slot < end; ++slot) {
        const std::span<const uint16_t> samples = part.slots.SamplesOf(slot);
        if (samples.empty()) continue;
        const float* slopes = &part.slot_slopes[part.slots.Start(slot)];
        kernels_.add_rows(hidden_.data(), width_, samples.data(), slopes, samples.size(),
                          &slot_gradients_[slot * width_]);
        slot_biases_[slot] = std::accumulate(slopes, slopes + samples.size(), slot_biases_[slot]);
      }
    }
    for (size_t slot = first; slot < end; ++slot) {
      if (!Uses(&Part::slots, slot)) continue;
      use(kPolicy, slot, &slot_gradients_[slot * width_]);
      std::fill_n(&slot_gradients_[slot * width_], width_, 0.0f);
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
  AlignedFloats input_gradients_;
  AlignedFloats slot_gradients_;
  AlignedFloats slot_biases_;
};

}  // namespace

std::unique_ptr<Trainer> NewSparseTrainer(const TrainerOptions& options) {
  return std::make_unique<SparseTrainer>(options);
}

}  // namespace alea
