#pragma once

#include <filesystem>
#include <system_error>
#include <utility>

namespace alea::cli {

// At the end of its scope, removes a file that nothing was written to. Such a file, left by an
// interruption or a full disk, would get the same command refused the next time.
class EmptyFileRemover {
 public:
  explicit EmptyFileRemover(std::filesystem::path path) : path_(std::move(path)) {}
  EmptyFileRemover(const EmptyFileRemover&) = delete;
  EmptyFileRemover& operator=(const EmptyFileRemover&) = delete;

  ~EmptyFileRemover() {
    std::error_code ignored;
    if (std::filesystem::is_empty(path_, ignored)) std::filesystem::remove(path_, ignored);
  }

 private:
  std::filesystem::path path_;
};

}  // namespace alea::cli
