#pragma once

#include <array>
#include <new>
#include <string_view>

#include <zlib.h>

namespace alea {

// Verifies a gzip stream as its bytes go by. libarchive skips gzip's checksum, so alone it would
// pass on a flipped bit as other text.
class GzipCheck {
 public:
  GzipCheck() {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  GzipCheck(const GzipCheck&) = delete;
  GzipCheck& operator=(const GzipCheck&) = delete;
  ~GzipCheck() { inflateEnd(&stream_); }

  void Add(std::string_view bytes) {
    while (!bytes.empty() && (status_ == Z_OK || status_ == Z_STREAM_END)) {
      if (status_ == Z_STREAM_END) {
        // Another stream may follow, or the zeros with which tar fills its last block.
        if (bytes.find_first_not_of('\0') == std::string_view::npos) return;
        inflateReset(&stream_);
      }
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
      stream_.avail_in = bytes.size();
      stream_.next_out = discarded_.data();
      stream_.avail_out = discarded_.size();
      status_ = inflate(&stream_, Z_NO_FLUSH);
      bytes.remove_prefix(bytes.size() - stream_.avail_in);
    }
  }

  // Whether the bytes so far are whole streams that match their checksums.
  bool IsWhole() const { return status_ == Z_STREAM_END; }

 private:
  z_stream stream_{};
  std::array<Bytef, size_t{1} << 15> discarded_{};
  int status_ = Z_OK;
};

}  // namespace alea
