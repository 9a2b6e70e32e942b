#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "alea/core/eval/safetensors.h"
#include "alea/core/game/encoding.h"
#include "alea/core/util/error.h"
#include "alea/training/nets/device.h"
#include "alea/training/targets/samples.h"

namespace alea {

// Training has left the range of floats.
class Diverged : public Error {
 public:
  using Error::Error;
};

inline InputError CheckpointOfAnotherNet() {
  return InputError("the checkpoint is of another net; a run cannot change the recipe's net keys");
}

// The classes of action carry most of a young policy. A model's constants for them are this times
// their parameters, which makes them learn that much faster.
inline constexpr float kClassGain = 4;

// Means over a batch.
struct Losses {
  // Squared error.
  double value = 0;
  // Cross-entropy, in nats.
  double policy = 0;

  // Moves a running mean towards the `count`th `latest`. Throws `Diverged` if that is not finite.
  void Follow(const Losses& latest, int64_t count);
};

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.99;
  double weight_decay = 0.01;
};

// As a recipe names them: by `lean`, and by `squared`.
inline constexpr std::array<std::string_view, 2> kInputNames = {"all", "lean"};
inline constexpr std::array<std::string_view, 2> kActivationNames = {"relu", "screlu"};

// What a sparse net may have beyond its width. The defaults suit the least data.
struct SparseOptions {
  // It knows only the encoding's lean features.
  bool lean = true;
  // The hidden layer is clipped and squared (SCReLU), in place of ReLU.
  bool squared = false;
  // It has a value head for each of the encoding's buckets.
  bool buckets = false;
  // Of a layer of the policy's own: 0, or a multiple of `TrainerOptions::kWidthStep`.
  int policy_width = 0;
};

struct TrainerOptions {
  const Encoding& encoding;
  // The name of a `NetKind`.
  std::string architecture = "sparse";
  // For a sparse net, a multiple of `kWidthStep`.
  int width = 64;
  int blocks = 6;
  SparseOptions sparse;
  // A model's tensors to start from, in place of random ones.
  const Tensors* start = nullptr;
  uint64_t seed = 0;
  // The loss is this times the value's, plus the policy's.
  float value_weight = 1;
  AdamOptions adam;
  // A sparse net trains on the CPU, whatever this says.
  Device device = Device::kCpu;
  int threads = 1;

  static constexpr int kWidthStep = 32;
};

// A net with its optimiser, and a moving average of its weights. For one thread at a time.
// Failures are `std::exception`s.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // One step of AdamW. Returns the losses from before it; if they are not finite, nothing changes.
  virtual Losses Step(const Samples& batch, float learning_rate) = 0;
  // The same, for a batch of up to 65,536 that the trainer may draw in parts, on several threads.
  virtual Losses StepOn(size_t size, const SampleSource& source, float learning_rate) {
    Samples batch;
    source(0, size, batch);
    return Step(batch, learning_rate);
  }
  // Of the whole loss, by parameter.
  virtual Tensors Gradients(const Samples& batch) = 0;

  // average = keep * average + (1 - keep) * weights.
  virtual void UpdateAverage(float keep) = 0;
  // The average, as a model's tensors.
  virtual Tensors Export() const = 0;
  // What the average answers.
  virtual void Predict(const LeafBatch& leaves, Predictions& predictions) const = 0;

  // All that `Restore` needs to go on exactly as this trainer would.
  virtual Tensors Save() const = 0;
  virtual void Restore(const Tensors& state) = 0;
};

// Throws `InputError` if `start` or the device does not fit.
std::unique_ptr<Trainer> MakeTrainer(const TrainerOptions& options);

}  // namespace alea
