#include "alea/core/util/unpacker.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include <archive.h>
#include <archive_entry.h>

#include "alea/core/util/error.h"
#include "alea/core/util/gzip_check.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr size_t kPieceBytes = size_t{1} << 16;
constexpr int kMaxMembers = 1'000'000;

// libarchive would wait for hundreds of bytes of a pipe to look for these itself. "P*M" starts the
// frame that parallel zstd writes first.
constexpr std::string_view kZipMagic = "PK\3\4";
constexpr std::string_view kGzipMagic = "\x1F\x8B";
constexpr std::array<std::string_view, 6> kMagics = {kZipMagic,  kGzipMagic,         "BZh",
                                                     "\3757zXZ", "\x28\xB5\x2F\xFD", "P*M\x18"};
constexpr size_t kLongestMagic = 5;

// Such a file is never typed into a pipe, so it is enough to look at what is at hand.
bool IsPlainTar(std::string_view start) {
  constexpr size_t kMagicAt = 257;
  return start.size() > kMagicAt && start[kMagicAt - 1] == '\0' &&
         start.substr(kMagicAt).starts_with("ustar");
}

// libarchive gives names in the thread's locale, and none at all if that cannot spell them.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(before_); }

 private:
  locale_t before_;
};

}  // namespace

class Unpacker::Archive {
 public:
  // `start` is what has been read of `file`.
  Archive(File& file, std::string start) : file_(file), start_(std::move(start)) {
    archive* reader = reader_.get();
    std::error_code error;
    // Only the list at a zip's end shows that no member is missing, and a pipe cannot go there.
    if (start_.starts_with(kZipMagic) && fs::is_regular_file(file.path(), error)) {
      archive_read_support_format_zip_seekable(reader);
      Check(archive_read_open_filename(reader, file.path().c_str(), kPieceBytes));
      return;
    }
    if (start_.starts_with(kGzipMagic)) gzip_.emplace();
    archive_read_support_filter_zstd(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_format_zip_streamable(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_raw(reader);
    archive_read_support_format_empty(reader);
    Check(archive_read_open(reader, this, nullptr, Supply, nullptr));
  }

  std::optional<fs::path> NextFile() {
    if (members_ > 0 && IsOneStream()) return std::nullopt;
    const Utf8Locale locale;
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      // A warning is about the name or the owner.
      if (status != ARCHIVE_WARN) Check(status);
      if (++members_ > kMaxMembers) {
        throw InputError("{} has over the limit of {} members", Name(), WithCommas(kMaxMembers));
      }
      if (IsOneStream()) return file_.path();
      if (archive_entry_filetype(entry) != AE_IFREG) continue;
      const char* name = archive_entry_pathname(entry);
      if (name == nullptr) Refuse("a member's name cannot be read");
      return fmt::format("{}/{}", file_.path().string(), AsUtf8(name));
    }
    CheckEnd();
    if (archive_format(reader_.get()) != ARCHIVE_FORMAT_EMPTY || members_++ > 0)
      return std::nullopt;
    return file_.path();
  }

  void Read(std::string& piece) {
    piece.clear();
    if (archive_format(reader_.get()) == ARCHIVE_FORMAT_EMPTY) return;
    piece.resize(kPieceBytes);
    const la_ssize_t size = archive_read_data(reader_.get(), piece.data(), piece.size());
    Check(size);
    piece.resize(size);
    if (size == 0 && IsOneStream()) CheckEnd();
  }

 private:
  bool IsOneStream() const {
    const int format = archive_format(reader_.get());
    return format == ARCHIVE_FORMAT_RAW || format == ARCHIVE_FORMAT_EMPTY;
  }

  size_t Fetch() {
    input_ = std::exchange(start_, {});
    if (input_.empty()) file_.ReadSome(input_);
    if (gzip_) gzip_->Add(input_);
    fetched_ += std::ssize(input_);
    return input_.size();
  }

  // An exception must not pass through libarchive.
  static la_ssize_t Supply(archive* /*reader*/, void* client, const void** bytes) {
    Archive& self = *static_cast<Archive*>(client);
    try {
      self.Fetch();
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
    *bytes = self.input_.data();
    return std::ssize(self.input_);
  }

  // libarchive ends without complaint where it finds no further stream.
  void CheckEnd() {
    if (gzip_) {
      while (Fetch() > 0) {
      }
      if (!gzip_->IsWhole()) Refuse("it does not match its checksum");
    } else if (IsOneStream() &&
               (Fetch() > 0 || archive_filter_bytes(reader_.get(), -1) < fetched_)) {
      Refuse("its end cannot be unpacked");
    }
  }

  void Check(int64_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return;
    const char* reason = archive_error_string(reader_.get());
    Refuse(reason != nullptr ? Trim(reason) : "it ends too soon");
  }

  [[noreturn]] void Refuse(std::string_view reason) const {
    throw InputError("{} is cut short, corrupt or encrypted ({}); fetch or pack it again", Name(),
                     reason);
  }

  std::string Name() const { return Quoted(file_.path().string()); }

  File& file_;
  std::string start_;
  std::string input_;
  int64_t fetched_ = 0;
  int members_ = 0;
  std::optional<GzipCheck> gzip_;
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
};

Unpacker::Unpacker(const fs::path& path) : file_(File::Open(path)), path_(file_.path()) {}

Unpacker::~Unpacker() = default;

bool Unpacker::NextFile() {
  if (!std::exchange(started_, true)) {
    while (!ended_ && start_.size() < kLongestMagic &&
           start_.find_first_of("\r\n") == start_.npos) {
      ended_ = file_.ReadSome(start_) == 0;
    }
    const auto starts_with = [&](std::string_view magic) { return start_.starts_with(magic); };
    if (std::ranges::none_of(kMagics, starts_with) && !IsPlainTar(start_)) return true;
    archive_ = std::make_unique<Archive>(file_, std::exchange(start_, {}));
  }
  const std::optional<fs::path> next = archive_ ? archive_->NextFile() : std::nullopt;
  path_ = next.value_or(file_.path());
  return next.has_value();
}

std::string_view Unpacker::Read() {
  if (archive_) {
    archive_->Read(piece_);
  } else if (!start_.empty()) {
    piece_ = std::exchange(start_, {});
  } else {
    piece_.clear();
    if (!ended_) ended_ = file_.ReadSome(piece_) == 0;
  }
  return piece_;
}

fs::path UnpackedName(fs::path path) {
  constexpr std::array<std::string_view, 7> kSuffixes = {".zst", ".gz",  ".bz2", ".xz",
                                                         ".zip", ".tar", ".tgz"};
  while (std::ranges::count(kSuffixes, Lower(path.extension().string())) > 0) {
    path.replace_extension();
  }
  return path;
}

}  // namespace alea
