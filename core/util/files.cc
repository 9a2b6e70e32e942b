#include "alea/core/util/files.h"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr size_t kChunkBytes = size_t{1} << 18;

std::string Reason() { return std::generic_category().message(errno); }

int OpenOrThrow(const fs::path& path, int flags, std::string_view verb) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) throw InputError("cannot {} {}: {}", verb, Quoted(path.string()), Reason());
  return descriptor;
}

// A new name outlives a crash only once its folder is synced. A folder may be unreadable, and some
// file systems cannot sync one.
void SyncFolderOf(const fs::path& path) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  const bool failed = ::fsync(descriptor) != 0 && errno != EINVAL && errno != EBADF;
  const std::string reason = Reason();
  ::close(descriptor);
  if (failed) throw Error("cannot write {}: {}", Quoted(folder.string()), reason);
}

// Random, since processes on other nodes or in other containers may have our process id.
fs::path UnusedNameFor(const fs::path& path) {
  return fmt::format("{}.{}.tmp", path.string(), std::random_device()());
}

}  // namespace

File::File(int descriptor, fs::path path) : descriptor_(descriptor), path_(std::move(path)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  path_.swap(other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::Open(const fs::path& path) {
  if (path == "-") return {::dup(STDIN_FILENO), "standard input"};
  return {OpenOrThrow(path, O_RDONLY, "read"), path};
}

File File::Create(const fs::path& path) {
  File file(OpenOrThrow(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND, "create"), path);
  SyncFolderOf(path);
  return file;
}

File File::Lock(const fs::path& path, std::string_view holder) {
  File file(OpenOrThrow(path, O_RDWR | O_CREAT, "create"), path);
  // Unlike `flock`, this lock holds across the nodes of GPFS. It covers one byte far past the end,
  // because on SMB nobody else can read what is locked.
  const struct flock range = {
      .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = off_t{1} << 62, .l_len = 1};
  // Some cluster file systems have no locks at all; that is no reason to refuse to run.
  if (::fcntl(file.descriptor_, F_OFD_SETLK, &range) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw InputError("{} is in use by {}", Quoted(path.parent_path().string()), holder);
  }
  SyncFolderOf(path);
  return file;
}

size_t File::Read(size_t count, std::string& buffer) {
  size_t total = 0;
  for (size_t got = 1; got > 0 && total < count; total += got) {
    got = ReadSome(buffer, std::min(kChunkBytes, count - total));
  }
  return total;
}

size_t File::ReadSome(std::string& buffer, size_t most) {
  const size_t filled = buffer.size();
  buffer.resize(filled + most);
  ssize_t got = 0;
  do {
    got = ::read(descriptor_, buffer.data() + filled, most);
  } while (got < 0 && errno == EINTR);
  if (got < 0) throw InputError("cannot read {}: {}", Quoted(path_.string()), Reason());
  buffer.resize(filled + got);
  return got;
}

void File::ReadRest(size_t limit, std::string& buffer) {
  // A pipe has no size, so it must be read to be judged.
  struct stat status{};
  const auto size = static_cast<size_t>(::fstat(descriptor_, &status) == 0 ? status.st_size : 0);
  if (size <= limit) {
    buffer.reserve(size + kChunkBytes);
    Read(limit + 1 - buffer.size(), buffer);
  }
  if (std::max(size, buffer.size()) > limit) {
    throw InputError("{} is larger than the limit of {} bytes", Quoted(path_.string()),
                     WithCommas(static_cast<long long>(limit)));
  }
}

void File::Write(std::string_view bytes) {
  const off_t before = ::lseek(descriptor_, 0, SEEK_END);
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      const std::string reason = Reason();
      const bool restored = ::ftruncate(descriptor_, before) == 0;
      throw Error("cannot write {}: {}{}", Quoted(path_.string()), reason,
                  restored ? "" : " (its end is torn)");
    }
  }
}

void File::Sync() {
  if (::fsync(descriptor_) != 0)
    throw Error("cannot write {}: {}", Quoted(path_.string()), Reason());
}

std::string ReadFile(const fs::path& path, size_t limit) {
  std::string bytes;
  File::Open(path).ReadRest(limit, bytes);
  return bytes;
}

void WriteFileAtomically(const fs::path& path, std::string_view bytes) {
  const fs::path temporary = UnusedNameFor(path);
  std::error_code error;
  File file = File::Create(temporary);
  try {
    file.Write(bytes);
    file.Sync();
    fs::rename(temporary, path, error);
    if (error) throw Error("cannot write {}: {}", Quoted(path.string()), error.message());
  } catch (const Error&) {
    fs::remove(temporary, error);
    throw;
  }
  SyncFolderOf(path);
}

std::vector<fs::path> FilesUnder(const fs::path& folder, std::string_view extension,
                                 const FileFilter& filter) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, error)) {
    if (entry.is_regular_file(error) &&
        (filter ? filter(entry.path()) : Lower(entry.path().extension().string()) == extension)) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> FindFiles(const std::vector<std::string>& paths, std::string_view extension,
                                const FileFilter& filter) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path != "-" && !fs::exists(path, error)) {
      throw InputError("there is no file or folder {}", Quoted(path));
    }
    const std::vector<fs::path> found = fs::is_directory(path, error)
                                            ? FilesUnder(path, extension, filter)
                                            : std::vector<fs::path>{path};
    if (found.empty()) {
      throw InputError("{} holds no {} files", Quoted(path), extension);
    }
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

void CreateFolder(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> made;
  for (fs::path part = folder; part.has_relative_path() && !fs::exists(part, error);
       part = part.parent_path()) {
    made.push_back(part);
  }
  fs::create_directories(folder, error);
  if (error) {
    throw InputError("cannot create the folder {}: {}", Quoted(folder.string()), error.message());
  }
  for (const fs::path& part : made) SyncFolderOf(part);
}

void CheckWritableFolder(const fs::path& folder) {
  std::error_code error;
  fs::path nearest = fs::absolute(folder);
  while (!fs::exists(nearest, error) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (::access((nearest / ".").c_str(), W_OK) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw InputError("cannot {} the folder {}: {}", fs::exists(folder, error) ? "write in" : "create",
                   Quoted(folder.string()), cause);
}

void CreateWritableFolder(const fs::path& folder) {
  CreateFolder(folder);
  const fs::path probe = UnusedNameFor(folder / "probe");
  WriteFileAtomically(probe, "\n");
  std::error_code error;
  fs::remove(probe, error);
}

}  // namespace alea
