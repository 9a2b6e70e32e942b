#pragma once

#include <cstdint>
#include <memory>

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

// Means over a batch.
struct Losses {
  // Squared error.
  double value = 0;
  // Cross-entropy, in nats.
  double policy = 0;

  // Moves a running mean towards the `count`th `latest`. Throws `Diverged` if that is not finite.
  void Follow(const Losses& latest, int64_t count);
};

enum class NetKind : uint8_t { kSparse, kResnet };

// As a model's metadata names it.
const char* ArchitectureOf(NetKind kind);

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.99;
  double weight_decay = 0.01;
};

struct TrainerOptions {
  const Encoding& encoding;
  NetKind kind = NetKind::kSparse;
  // For a sparse net, a multiple of `kWidthStep`.
  int width = 64;
  int blocks = 6;
  // A model's tensors to start from, in place of random ones.
  const Tensors* start = nullptr;
  uint64_t seed = 0;
  // The loss is this times the value's, plus the policy's.
  float value_weight = 1;
  // False uses plain libtorch operations and autograd, several times slower: the reference that
  // the hand-written gradient is tested against.
  bool fused = true;
  AdamOptions adam;
  // A sparse net trains on the caller's thread alone, whatever these two say.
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
  // Of the whole loss, by parameter.
  virtual Tensors Gradients(const Samples& batch) = 0;

  // average = keep * average + (1 - keep) * weights.
  virtual void UpdateAverage(float keep) = 0;
  // The average, as a model's tensors.
  virtual Tensors Export() const = 0;
  // What libtorch's own forward pass makes of the average.
  virtual void Predict(const LeafBatch& leaves, Predictions& predictions) const = 0;

  // All that `Restore` needs to go on exactly as this trainer would.
  virtual Tensors Save() const = 0;
  virtual void Restore(const Tensors& state) = 0;
};

// Loads the libtorch module. Throws `InputError` if `start` or the device does not fit.
std::unique_ptr<Trainer> MakeTrainer(const TrainerOptions& options);

}  // namespace alea
