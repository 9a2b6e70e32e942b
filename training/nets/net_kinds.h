#pragma once

// The architectures that Alea can run and train. A new one is one more entry of `NetKinds`.

#include <memory>
#include <span>
#include <string_view>

#include "alea/core/eval/net.h"
#include "alea/training/nets/device.h"
#include "alea/training/nets/trainer.h"

namespace alea {

struct NetKind {
  struct Size {
    int width = 0;
    int blocks = 0;
  };

  // As `--net` and a model's metadata name it.
  std::string_view name;
  // It is quick only on many leaves at once, so only MCTS can play it, with many games side by
  // side. That holds for every kind but the sparse net, which is compiled into the searches.
  bool is_batched;
  // The width is a multiple of the least. A kind without blocks has 0 of them.
  Size least;
  Size usual;
  Size most;
  // Each throws `InputError` for a malformed model.
  Size (*size_of)(const Model& model);
  std::shared_ptr<const Net> (*load)(const Model& model, Device device);
  std::unique_ptr<Trainer> (*new_trainer)(const TrainerOptions& options);
};

NetKind SparseKind();
NetKind ResnetKind();

// The first is the default.
std::span<const NetKind> NetKinds();
// Throws `InputError`.
const NetKind& FindNetKind(std::string_view name);

// Throws `InputError` for a malformed model, and for `kCuda` where there is none.
inline std::shared_ptr<const Net> LoadNet(const Model& model, Device device) {
  return FindNetKind(model.info.architecture).load(model, device);
}

}  // namespace alea
