#include "alea/core/util/text_file.h"

#include <system_error>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/core/util/unicode.h"
#include "alea/core/util/unpacker.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

bool HasExtension(const fs::path& path, std::string_view extension) {
  return Lower(UnpackedName(path).extension().string()) == extension;
}

// macOS keeps the attributes of games.pgn in ._games.pgn, on other systems' disks and in archives.
bool IsAttributeFile(const fs::path& path) { return path.filename().string().starts_with("._"); }

bool IsWantedMember(const fs::path& member, std::string_view extension) {
  const std::string name = Lower(member.filename().string());
  if (name.starts_with('.')) return false;
  if (extension.empty()) return !name.starts_with("readme") && !name.starts_with("licen");
  // An archive within the archive may hold such files, so it is refused rather than passed over.
  const fs::path unpacked = UnpackedName(member);
  return HasExtension(member, extension) || (unpacked != member && !unpacked.has_extension());
}

// Text has no zero bytes, and nearly every other kind of file has one early.
void RefuseBinary(std::string_view start, const fs::path& path) {
  if (start.substr(0, start.find('\n')).find('\0') == std::string_view::npos) return;
  throw InputError(
      "{} is not text that Alea reads; save it as UTF-8, and pack it at most once, as zst, gz, "
      "bz2, xz, zip or tar",
      Quoted(path.string()));
}

}  // namespace

TextReader::TextReader(const fs::path& path, std::string_view extension)
    : files_(std::make_unique<Unpacker>(path)), extension_(extension) {}

TextReader::~TextReader() = default;

const fs::path& TextReader::path() const { return files_->path(); }

bool TextReader::NextFile() {
  started_ = true;
  decoder_.reset();
  do {
    in_file_ = files_->NextFile();
  } while (in_file_ && files_->is_member() && !IsWantedMember(path(), extension_));
  return in_file_;
}

bool TextReader::ReadSome(std::string& text) {
  if (!started_ && !NextFile()) {
    throw InputError("{} holds no {} files", Quoted(path().string()),
                     extension_.empty() ? "text" : extension_);
  }
  if (!in_file_) return false;
  const std::string_view bytes = files_->Read();
  const bool is_first = !decoder_;
  if (is_first) decoder_ = std::make_unique<TextDecoder>(bytes);
  in_file_ = !bytes.empty();
  const size_t before = text.size();
  decoder_->Decode(bytes, !in_file_, text);
  if (is_first) RefuseBinary(std::string_view(text).substr(before), path());
  return true;
}

std::string ReadTextFile(const fs::path& path, size_t limit) {
  TextReader reader(path);
  std::string text;
  while (reader.ReadSome(text)) {
    if (text.size() > limit) {
      throw InputError("{} is larger than the limit of {} bytes", Quoted(reader.path().string()),
                       WithCommas(static_cast<long long>(limit)));
    }
  }
  if (reader.NextFile()) {
    throw InputError("{} holds several files; unpack it, and name one", Quoted(path.string()));
  }
  return Replaced(Replaced(WithoutByteOrderMark(text), "\r\n", "\n"), "\r", "\n");
}

bool HoldsTextFile(const fs::path& path, std::string_view extension) {
  if (HasExtension(path, extension)) return true;
  std::error_code error;
  if (UnpackedName(path) == path || !fs::is_regular_file(path, error)) return false;
  for (Unpacker files(path); files.NextFile();) {
    if (HasExtension(files.path(), extension)) return true;
  }
  return false;
}

std::vector<fs::path> FindTextFiles(const std::vector<std::string>& paths,
                                    std::string_view extension) {
  return FindFiles(paths, extension, [&](const fs::path& file) {
    try {
      return !IsAttributeFile(file) && HoldsTextFile(file, extension);
    } catch (const InputError&) {
      return true;  // Reading a damaged archive reports it, and costs no other file.
    }
  });
}

}  // namespace alea
