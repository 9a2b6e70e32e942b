#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "alea/core/util/files.h"

namespace alea {

struct Scalar {
  std::string tag;
  double value = 0;
};

// A new TensorBoard event file.
class EventFile {
 public:
  // TensorBoard then forgets what the folder's earlier files say of `first_step` and later ones.
  EventFile(const std::filesystem::path& folder, int session, int64_t first_step);

  void Write(int64_t step, std::span<const Scalar> scalars);

 private:
  File file_;
};

}  // namespace alea
