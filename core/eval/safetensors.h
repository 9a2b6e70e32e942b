#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace alea {

struct Tensor {
  std::vector<int64_t> shape;
  // Row by row.
  std::vector<float> values;

  // All zeros.
  static Tensor Of(std::vector<int64_t> shape);

  friend bool operator==(const Tensor&, const Tensor&) = default;
};

using Tensors = std::map<std::string, Tensor>;

// The contents of a safetensors file of 32-bit floats.
struct TensorFile {
  std::map<std::string, std::string> metadata;
  Tensors tensors;
};

inline constexpr size_t kMaxTensorFileBytes = size_t{1} << 30;

// Eight hex digits: the CRC32C of the tensors' bytes, in the order of their names.
std::string Checksum(const Tensors& tensors);

// How a safetensors file with this JSON header begins. The tensors' bytes follow.
std::string FrameHeader(std::string header);

// Adds the checksum to the metadata, as "crc32c". Throws `Error` if a value is not finite.
std::string SerializeTensors(const TensorFile& file);

// Checks the layout, the checksum if there is one, and that every value is finite. `source` names
// the bytes in an `InputError`.
TensorFile ParseTensors(std::string_view bytes, std::string_view source);

// Only the header's metadata, which is quick however large the tensors are.
std::map<std::string, std::string> ParseMetadata(std::string_view bytes, std::string_view source);

// The bytes of a file for `ParseTensors`. Throws `InputError` for one that is too large, and reads
// only the start of one that is something else.
std::string ReadTensorBytes(const std::filesystem::path& path);

}  // namespace alea
