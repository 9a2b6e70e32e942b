#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "alea/training/nets/row_index.h"
#include "alea/training/nets/sparse_gradient.h"

namespace alea {

// One part of a batch's share in the gradient of a matrix whose rows are multiplied with a layer.
class HeadGradient {
 public:
  // The pass fills this in.
  RowUses& uses() { return uses_; }

  // Call after the pass. The part's samples are the batch's from `first` on.
  void Index(size_t rows, size_t first) {
    index_.Count(rows, uses_.rows, std::identity());
    slopes_.resize(uses_.rows.size());
    for (size_t sample = 0; sample + 1 < uses_.starts.size(); ++sample) {
      for (size_t i = uses_.starts[sample]; i < uses_.starts[sample + 1]; ++i) {
        slopes_[index_.Place(uses_.rows[i], static_cast<uint16_t>(first + sample))] =
            uses_.slopes[i];
      }
    }
  }

  bool Uses(size_t row) const { return !index_.SamplesOf(row).empty(); }

  // `layer` has a row for each sample of the batch.
  void AddTo(const GradientKernels& kernels, const float* layer, size_t width, size_t row,
             float* gradient, float& bias_gradient) const {
    const std::span<const uint16_t> samples = index_.SamplesOf(row);
    if (samples.empty()) return;
    const float* slopes = &slopes_[index_.Start(row)];
    kernels.add_rows(layer, width, samples.data(), slopes, samples.size(), gradient);
    bias_gradient = std::accumulate(slopes, slopes + samples.size(), bias_gradient);
  }

 private:
  RowUses uses_;
  RowIndex index_;
  // By place in the index.
  std::vector<float> slopes_;
};

}  // namespace alea
