#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string_view>
#include <tuple>
#include <utility>

#include <ATen/Context.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/ones.h>
#include <c10/core/InferenceMode.h>

#include "alea/training/torch/device_queue.h"
#include "alea/training/torch/module.h"
#include "alea/training/torch/resnet_net.h"

namespace alea {
namespace {

// Only a finished game is worth a whole win.
constexpr float kMostValue = 0.9999f;

// What a lane is built for.
struct Format {
  resnet::Shape shape;
  at::Device device;
  at::ScalarType type;

  int64_t MostRows() const { return device.is_cuda() ? 4096 : 256; }

  // Batches are padded to a few sizes, since each size costs a CUDA graph, or on the CPU a set of
  // compiled kernels. There are four for each doubling.
  int64_t PaddedRows(size_t rows) const {
    const size_t step = std::max<size_t>(std::bit_floor(rows) / 4, device.is_cuda() ? 32 : 1);
    return static_cast<int64_t>((rows + step - 1) / step * step);
  }
};

// A model on its device, with each norm folded into the layer before it.
struct Folded {
  Folded(const ResnetSetup& setup, const Format& format)
      : layout(setup), classes(setup.weights.at("policy.class").values) {
    UseThreads(1);
    for (const auto& [name, tensor] : setup.weights) {
      if (!name.starts_with("grid.")) weights[name] = ToTorch(tensor);
    }
    const at::Tensor scale = FoldNorm("stem", "");
    weights.at("stem.global.weight").mul_(scale.view({-1, 1}));
    weights.at("stem.place").mul_(scale.view({-1, 1, 1}));
    FoldNorm("head", "");
    for (int block = 0; block < setup.shape.blocks; ++block) {
      for (const char* number : {"1", "2"}) FoldNorm("blocks." + std::to_string(block), number);
    }
    for (auto& [name, tensor] : weights) {
      if (name.starts_with("stem.") || name.find(".conv") != name.npos) {
        tensor = tensor.to(format.type);
      }
      if (tensor.dim() == 4) tensor = tensor.contiguous(at::MemoryFormat::ChannelsLast);
      tensor = tensor.to(format.device);
    }
  }

  // Returns the factor of each channel.
  at::Tensor FoldNorm(const std::string& owner, const char* number) {
    const auto take = [&](const char* part) {
      return weights.extract(owner + ".norm" + number + part).mapped();
    };
    at::Tensor scale = take(".weight") * (take(".running_var") + resnet::kNormEpsilon).rsqrt();
    weights.at(owner + ".conv" + number + ".weight").mul_(scale.view({-1, 1, 1, 1}));
    weights[owner + ".conv" + number + ".bias"] = take(".bias") - take(".running_mean") * scale;
    return scale;
  }

  static uint64_t NextSerial() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
  }

  const uint64_t serial = NextSerial();
  resnet::Layout layout;
  std::vector<float> classes;
  resnet::Weights weights;
};

// Runs one batch at a time, always in the same memory, as a CUDA graph needs. It copies a model's
// weights in, so its graphs serve every model of a run.
class Lane {
 public:
  explicit Lane(const Format& format)
      : format_(format), queue_(DeviceQueue::For(format.device.is_cuda())) {
    queue_->Enter([&] {
      std::tie(host_counts_, counts_) = Buffers(format.shape.Inputs(), at::kByte);
      std::tie(host_answers_, answers_) = Buffers(format.shape.Outputs() + 1, at::kFloat);
      counts_.zero_();
    });
  }

  // Answers for the leaves from `first` up to `end`, which are at most `MostRows`.
  void Evaluate(const Folded& model, const LeafBatch& leaves, size_t first, size_t end,
                Predictions& predictions) {
    model.layout.Count(leaves, first, end, host_counts_.data_ptr<uint8_t>());
    queue_->Enter([&] {
      Load(model);
      Run(static_cast<int64_t>(end - first));
    });
    const float* row = host_answers_.data_ptr<float>();
    const int64_t outputs = format_.shape.Outputs();
    for (size_t leaf = first; leaf < end; ++leaf, row += outputs + 1) {
      predictions.mover_values[leaf] = std::clamp(row[outputs], -kMostValue, kMostValue);
      for (size_t at = leaves.key_starts[leaf]; const PolicyKey whole : leaves.KeysOf(leaf)) {
        const PolicyKey key = model.layout.KnownPartOf(whole);
        predictions.logits[at++] =
            row[model.layout.OutputOf(key.slot)] + model.classes[key.action_class] +
            (key.second_slot != 0 ? row[model.layout.OutputOf(key.second_slot)] : 0) +
            (key.second_class != 0 ? model.classes[key.second_class] : 0);
      }
    }
  }

 private:
  // On the host, pinned for a GPU, and on the device.
  std::pair<at::Tensor, at::Tensor> Buffers(int64_t columns, at::ScalarType type) const {
    const at::TensorOptions options(type);
    const std::vector<int64_t> sizes = {format_.MostRows(), columns};
    return {at::empty(sizes, options.pinned_memory(format_.device.is_cuda())),
            at::empty(sizes, options.device(format_.device))};
  }

  void Load(const Folded& model) {
    if (std::exchange(loaded_, 0) != model.serial) {
      for (const auto& [name, tensor] : model.weights) {
        at::Tensor& own = weights_[name];
        if (!own.defined()) own = at::empty_like(tensor);
        own.copy_(tensor, /*non_blocking=*/true);
      }
    }
    loaded_ = model.serial;
  }

  // The rows that pad the batch hold earlier leaves, whose answers nobody reads.
  void Run(int64_t rows) {
    counts_.narrow(0, 0, rows).copy_(host_counts_.narrow(0, 0, rows), /*non_blocking=*/true);
    const int64_t padded = format_.PaddedRows(rows);
    queue_->Repeat(padded, [&] {
      const resnet::Outputs outputs =
          resnet::Net(format_.shape, weights_, format_.type, /*training=*/false)
              .Forward(counts_.narrow(0, 0, padded));
      answers_.narrow(0, 0, padded)
          .copy_(at::cat({outputs.logits, outputs.MoverValues().unsqueeze(1)}, 1));
    });
    // This copy waits for the device.
    host_answers_.narrow(0, 0, rows).copy_(answers_.narrow(0, 0, rows));
  }

  const Format format_;
  uint64_t loaded_ = 0;
  resnet::Weights weights_;
  at::Tensor host_counts_;
  at::Tensor counts_;
  // Each row has the logits, then the value.
  at::Tensor host_answers_;
  at::Tensor answers_;
  std::unique_ptr<DeviceQueue> queue_;
};

// The lanes of all models of one format. Thread-safe.
class Lanes {
 public:
  explicit Lanes(const Format& format) : format_(format) {}

  static std::shared_ptr<Lanes> For(const Format& format) {
    static std::mutex mutex;
    static std::map<std::tuple<resnet::Shape, bool, at::ScalarType>, std::weak_ptr<Lanes>> known;
    const std::lock_guard lock(mutex);
    std::weak_ptr<Lanes>& entry = known[{format.shape, format.device.is_cuda(), format.type}];
    std::shared_ptr<Lanes> lanes = entry.lock();
    if (!lanes) entry = lanes = std::make_shared<Lanes>(format);
    return lanes;
  }

  // Waits for a free lane. One whose work throws is dropped.
  void Use(const std::function<void(Lane&)>& work) {
    std::unique_ptr<Lane> lane = Take();
    try {
      if (!lane) lane = std::make_unique<Lane>(format_);
      work(*lane);
    } catch (...) {
      Return(nullptr);
      throw;
    }
    Return(std::move(lane));
  }

 private:
  // A few streams keep a GPU busy while the host fills the next batch.
  static constexpr int kMostOnGpu = 4;

  std::unique_ptr<Lane> Take() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !format_.device.is_cuda() || busy_ < kMostOnGpu; });
    ++busy_;
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Lane> lane = std::move(idle_.back());
    idle_.pop_back();
    return lane;
  }

  void Return(std::unique_ptr<Lane> lane) {
    const std::lock_guard lock(mutex_);
    if (lane) idle_.push_back(std::move(lane));
    --busy_;
    freed_.notify_one();
  }

  const Format format_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::unique_ptr<Lane>> idle_;
  int busy_ = 0;
};

class Evaluator final : public BatchEvaluator {
 public:
  explicit Evaluator(const ResnetSetup& setup)
      : format_{setup.shape, resnet::DeviceOf(setup), resnet::TrunkTypeOf(setup)},
        model_(setup, format_),
        lanes_(Lanes::For(format_)) {}

  void Evaluate(const LeafBatch& leaves, Predictions& predictions) const override {
    UseThreads(1);
    const c10::InferenceMode inference;
    predictions.mover_values.resize(leaves.size());
    predictions.logits.resize(leaves.keys.size());
    const size_t most = format_.MostRows();
    for (size_t first = 0; first < leaves.size(); first += most) {
      lanes_->Use([&](Lane& lane) {
        lane.Evaluate(model_, leaves, first, std::min(first + most, leaves.size()), predictions);
      });
    }
  }

 private:
  const Format format_;
  const Folded model_;
  const std::shared_ptr<Lanes> lanes_;
};

}  // namespace

std::shared_ptr<const BatchEvaluator> NewResnetEvaluator(const ResnetSetup& setup) {
  return std::make_shared<Evaluator>(setup);
}

Gpu TryGpu() {
  Gpu gpu{.built_with_cuda = ALEA_CUDA != 0,
          .built_with_graphs = ALEA_CUDA_GRAPHS != 0,
          .found = at::hasCUDA()};
  if (!gpu.found) return gpu;
  try {
    const at::Tensor planes = at::ones({1, 8, 8, 8}, at::Device(at::kCUDA, 0));
    ValuesOf(at::conv2d(planes, planes).relu());
    gpu.has_bfloat16 = at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
  } catch (const std::exception& error) {
    // The lines that follow are advice on debugging, and a stack trace.
    const std::string_view text = error.what();
    gpu.failure = text.substr(0, text.find('\n'));
  }
  return gpu;
}

}  // namespace alea
