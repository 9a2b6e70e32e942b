#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace alea {

// An open file. Every failure throws, naming the path: `InputError` for opening and reading,
// `Error` for writing.
class File {
 public:
  // "-" is standard input.
  static File Open(const std::filesystem::path& path);
  // Fails if the file exists.
  static File Create(const std::filesystem::path& path);
  // Holds an exclusive lock on `path`, which is created if need be, until it is destroyed or the
  // process dies. `holder` describes who else could have it.
  static File Lock(const std::filesystem::path& path, std::string_view holder);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  // Appends up to `count` bytes to `buffer`, fewer only at the end of the file. Returns how many.
  size_t Read(size_t count, std::string& buffer);
  // Appends what is at hand, without waiting for a pipe to fill. Returns 0 at the end of the file.
  size_t ReadSome(std::string& buffer, size_t most = size_t{1} << 16);
  // Appends the rest of the file to what `buffer` holds of it. Refuses more than `limit` in all.
  void ReadRest(size_t limit, std::string& buffer);
  // Writes all of `bytes` or, on failure, cuts the file back to what it held before.
  void Write(std::string_view bytes);
  void Sync();

  const std::filesystem::path& path() const { return path_; }

 private:
  File(int descriptor, std::filesystem::path path);

  int descriptor_;
  std::filesystem::path path_;
};

// Refuses a file of more than `limit` bytes. "-" is standard input.
std::string ReadFile(const std::filesystem::path& path, size_t limit);

// Readers see the old contents or the new, never a part, even after a crash.
void WriteFileAtomically(const std::filesystem::path& path, std::string_view bytes);

using FileFilter = std::function<bool(const std::filesystem::path& file)>;

// The files with this extension anywhere under `folder`, which may be missing, sorted. A `filter`
// chooses them instead.
std::vector<std::filesystem::path> FilesUnder(const std::filesystem::path& folder,
                                              std::string_view extension,
                                              const FileFilter& filter = {});
// The files among `paths`, and `FilesUnder` the folders. Throws `InputError` for a path that is
// missing, or a folder with no such file.
std::vector<std::filesystem::path> FindFiles(const std::vector<std::string>& paths,
                                             std::string_view extension,
                                             const FileFilter& filter = {});

// Creates the folder and its parents.
void CreateFolder(const std::filesystem::path& folder);
// Throws `InputError` unless the folder takes files, or could be created. It writes nothing.
void CheckWritableFolder(const std::filesystem::path& folder);
// Also shows, before any work, that the folder takes files.
void CreateWritableFolder(const std::filesystem::path& folder);

}  // namespace alea
