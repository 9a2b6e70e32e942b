#include "alea/core/eval/sparse_net.h"
#include "alea/training/nets/net_kinds.h"
#include "alea/training/nets/sparse_trainer.h"
#include "alea/training/nets/torch_module.h"

namespace alea {
namespace {

NetKind::Size SizeOfSparse(const Model& model) {
  return {static_cast<int>(SparseNet(model).shape().width)};
}

std::shared_ptr<const Net> LoadSparse(const Model& model, Device device) {
  if (device == Device::kCuda) UsesCuda(device);
  return std::make_shared<SparseNet>(model);
}

}  // namespace

NetKind SparseKind() {
  return {.name = sparse::kArchitecture,
          .is_batched = false,
          .least = {TrainerOptions::kWidthStep},
          .usual = {128},
          .most = {sparse::kMaxWidth},
          .size_of = SizeOfSparse,
          .load = LoadSparse,
          .new_trainer = NewSparseTrainer};
}

}  // namespace alea
