#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace alea {

// For each row of a matrix, the samples that use it, in their order: a batch turned inside out, by
// a counting sort. A row's gradient is then one sum, which no other row's thread touches.
class RowIndex {
 public:
  // First `Count` every use, then `Place` them all in the same order.
  template <typename Uses, typename RowOf>
  void Count(size_t rows, const Uses& uses, RowOf row_of) {
    starts_.assign(rows + 1, 0);
    for (const auto& use : uses) ++starts_[row_of(use) + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    next_ = starts_;
    samples_.resize(uses.size());
  }
  // Returns the use's place.
  uint32_t Place(size_t row, uint16_t sample) {
    const uint32_t place = next_[row]++;
    samples_[place] = sample;
    return place;
  }

  uint32_t Start(size_t row) const { return starts_[row]; }
  std::span<const uint16_t> SamplesOf(size_t row) const {
    return {samples_.data() + starts_[row], samples_.data() + starts_[row + 1]};
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> next_;
  std::vector<uint16_t> samples_;
};

}  // namespace alea
