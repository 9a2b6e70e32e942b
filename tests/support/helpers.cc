#include "alea/tests/support/helpers.h"

#include <cmath>
#include <cstdlib>
#include <numeric>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/files.h"

namespace alea::test {

namespace fs = std::filesystem;

fs::path SourcePath(std::string_view relative) { return fs::path(ALEA_SOURCE_DIR) / relative; }

TempFolder::TempFolder() {
  std::string name = (fs::temp_directory_path() / "alea-test-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw Error("cannot create {}", name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TempFolder::Write(std::string_view name, std::string_view contents) const {
  const fs::path file = path_ / name;
  CreateFolder(file.parent_path());
  fs::remove(file);
  File::Create(file).Write(contents);
  return file.string();
}

testing::AssertionResult FitsDistribution(std::span<const double> counts,
                                          std::span<const double> expected) {
  if (counts.size() != expected.size()) {
    return testing::AssertionFailure() << counts.size() << " cells, not " << expected.size();
  }
  const double scale =
      std::reduce(counts.begin(), counts.end()) / std::reduce(expected.begin(), expected.end());
  double statistic = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    statistic += std::pow(counts[i] - expected[i] * scale, 2) / (expected[i] * scale);
  }
  // Wilson and Hilferty's cube-root approximation, at four standard deviations.
  const auto freedom = static_cast<double>(counts.size() - 1);
  const double variance = 2 / (9 * freedom);
  const double limit = freedom * std::pow(1 - variance + 4 * std::sqrt(variance), 3);
  if (statistic <= limit) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "chi-square " << statistic << " is above " << limit;
}

Model RandomModel(const Variant& variant, uint64_t seed, int width) {
  const Encoding& encoding = variant.encoding();
  Tensors weights = {{sparse::kInputWeight, Tensor::Of({encoding.features, width})},
                     {sparse::kInputBias, Tensor::Of({width})},
                     {sparse::kValueWeight, Tensor::Of({width})},
                     {sparse::kValueBias, Tensor::Of({1})},
                     {sparse::kPolicyWeight, Tensor::Of({encoding.slots, width})},
                     {sparse::kPolicyBias, Tensor::Of({encoding.slots})},
                     {sparse::kPolicyClass, Tensor::Of({encoding.classes})}};
  Rng rng(seed);
  for (auto& [name, tensor] : weights) {
    for (float& value : tensor.values) value = 0.4f * rng.UniformFloat() - 0.2f;
  }
  return Model::For(variant, sparse::kArchitecture, std::move(weights), 0, 0);
}

}  // namespace alea::test
