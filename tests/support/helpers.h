#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

#include "alea/core/eval/model.h"
#include "alea/core/game/variant.h"
#include "alea/core/util/error.h"

namespace alea::test {

// Matches a callable that throws an `InputError` whose message holds every one of `parts`.
template <typename... Parts>
auto Refuses(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

// A path in the checkout.
std::filesystem::path SourcePath(std::string_view relative);

// A folder that is removed with this object.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

// Pearson's chi-square test: fails if counts this far from `expected` (on any scale) would come
// less than once in about 30,000 fair samples.
testing::AssertionResult FitsDistribution(std::span<const double> counts,
                                          std::span<const double> expected);

// A sparse model with random weights of a plausible size.
Model RandomModel(const Variant& variant, uint64_t seed, int width = 64);

}  // namespace alea::test
