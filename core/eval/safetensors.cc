#include "alea/core/eval/safetensors.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include <crc32c/crc32c.h>
#include <nlohmann/json.hpp>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/portable_math.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "files are little-endian");
constexpr uint64_t kMaxHeaderBytes = uint64_t{16} << 20;
constexpr int kMaxHeaderDepth = 8;
constexpr int kMaxTensors = 8192;
constexpr int kMaxHeaderValues = 200'000;

std::string_view BytesOf(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()),
          tensor.values.size() * sizeof(float)};
}

// Takes the tensor's bytes out of `unclaimed`, so that overlapping tensors cannot multiply a file.
Tensor ParseTensor(const std::string& name, const Json& entry, std::string_view data,
                   uint64_t& unclaimed) {
  if (entry.at("dtype") != "F32") throw InputError("tensor {} is not F32", Quoted(name));
  const auto begin = entry.at("data_offsets").at(0).get<uint64_t>();
  const auto end = entry.at("data_offsets").at(1).get<uint64_t>();
  if (begin > end || end > data.size() || end - begin > unclaimed) {
    throw InputError("it is cut short in tensor {}", Quoted(name));
  }
  unclaimed -= end - begin;
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  double bytes = sizeof(float);
  for (const int64_t size : shape) bytes *= size < 1 ? INFINITY : static_cast<double>(size);
  if (bytes != static_cast<double>(end - begin)) {
    throw InputError("the shape of tensor {} does not match its size", Quoted(name));
  }
  Tensor tensor = Tensor::Of(shape);
  std::memcpy(tensor.values.data(), data.data() + begin, end - begin);
  if (!AllFinite(tensor.values)) {
    throw InputError("tensor {} holds a value that is not finite", Quoted(name));
  }
  return tensor;
}

// From the start of a file. Zero if it is not a safetensors file.
uint64_t HeaderSizeOf(std::string_view bytes) {
  uint64_t size = 0;
  if (bytes.size() <= sizeof size || bytes[sizeof size] != '{') return 0;
  std::memcpy(&size, bytes.data(), sizeof size);
  return size;
}

Json ParseHeader(std::string_view text) {
  int objects = 0;
  int values = 0;
  return Json::parse(text, [&](int depth, Json::parse_event_t event, Json& value) {
    if (value.is_number_float()) throw InputError("its header has a size that is not whole");
    if (depth > kMaxHeaderDepth) throw InputError("its header is nested too deeply");
    // Two objects are not tensors: the header itself, and the metadata.
    objects += event == Json::parse_event_t::object_start ? 1 : 0;
    if (objects > kMaxTensors + 2 || ++values > kMaxHeaderValues) {
      throw InputError("its header is over the limit of {} tensors or {} values",
                       WithCommas(kMaxTensors), WithCommas(kMaxHeaderValues));
    }
    return true;
  });
}

TensorFile ParseContents(std::string_view bytes, bool with_tensors) {
  const uint64_t header_size = HeaderSizeOf(bytes);
  if (header_size == 0) throw InputError("it is not a safetensors file");
  if (header_size > kMaxHeaderBytes) {
    throw InputError("its header is over the limit of {} MiB", kMaxHeaderBytes >> 20);
  }
  bytes.remove_prefix(sizeof header_size);
  if (header_size > bytes.size()) throw InputError("it is cut short in its header");
  const Json header = ParseHeader(bytes.substr(0, header_size));
  bytes.remove_prefix(header_size);

  TensorFile file;
  uint64_t unclaimed = bytes.size();
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
    } else if (with_tensors) {
      file.tensors[name] = ParseTensor(name, entry, bytes, unclaimed);
    }
  }
  const auto checksum = file.metadata.extract("crc32c");
  if (with_tensors && checksum && checksum.mapped() != Checksum(file.tensors)) {
    throw InputError("it fails its checksum, so it is damaged");
  }
  return file;
}

TensorFile ParseFile(std::string_view bytes, std::string_view source, bool with_tensors) {
  try {
    return ParseContents(bytes, with_tensors);
  } catch (const InputError& error) {
    throw InputError("cannot read {}: {}", source, error.what());
  } catch (const Json::exception& error) {
    throw InputError("cannot read {}: its header is damaged ({})", source, Quoted(error.what()));
  }
}

}  // namespace

Tensor Tensor::Of(std::vector<int64_t> shape) {
  size_t count = 1;
  for (const int64_t size : shape) count *= size;
  return {std::move(shape), std::vector<float>(count)};
}

std::string Checksum(const Tensors& tensors) {
  uint32_t crc = 0;
  for (const auto& [name, tensor] : tensors) {
    crc = crc32c::Extend(crc, reinterpret_cast<const uint8_t*>(tensor.values.data()),
                         BytesOf(tensor).size());
  }
  return fmt::format("{:08x}", crc);
}

std::string FrameHeader(std::string header) {
  header.resize((header.size() + 7) / 8 * 8, ' ');
  const uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header;
}

std::string SerializeTensors(const TensorFile& file) {
  Json header = {{"__metadata__", file.metadata}};
  header["__metadata__"]["crc32c"] = Checksum(file.tensors);
  size_t offset = 0;
  for (const auto& [name, tensor] : file.tensors) {
    if (!AllFinite(tensor.values))
      throw Error("tensor '{}' holds a value that is not finite", name);
    const size_t begin = std::exchange(offset, offset + BytesOf(tensor).size());
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, offset}}};
  }
  std::string bytes = FrameHeader(header.dump(-1, ' ', false, Json::error_handler_t::replace));
  bytes.reserve(bytes.size() + offset);
  for (const auto& [name, tensor] : file.tensors) bytes += BytesOf(tensor);
  return bytes;
}

TensorFile ParseTensors(std::string_view bytes, std::string_view source) {
  return ParseFile(bytes, source, /*with_tensors=*/true);
}

std::map<std::string, std::string> ParseMetadata(std::string_view bytes, std::string_view source) {
  return ParseFile(bytes, source, /*with_tensors=*/false).metadata;
}

std::string ReadTensorBytes(const std::filesystem::path& path) {
  File file = File::Open(path);
  std::string bytes;
  file.Read(sizeof(uint64_t) + 1, bytes);
  // `ParseTensors` can tell what is wrong with such a file from its start alone.
  const uint64_t header_size = HeaderSizeOf(bytes);
  if (header_size > 0 && header_size <= kMaxHeaderBytes) file.ReadRest(kMaxTensorFileBytes, bytes);
  return bytes;
}

}  // namespace alea
