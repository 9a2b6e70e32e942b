#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "alea/core/util/files.h"

namespace alea {

// Streams the files that a path holds: itself, its contents if it is compressed (zst, gz, bz2, xz),
// or its members if it is an archive (zip, tar). The first bytes tell which, not the name. Throws
// `InputError` for one that is cut or corrupt, at the latest where its end should be.
class Unpacker {
 public:
  // "-" is standard input. Nothing is read yet.
  explicit Unpacker(const std::filesystem::path& path);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker();

  // Moves to the first file, or the next. False if there is none.
  bool NextFile();
  // The file's next bytes, valid until the next call; none at its end. The first piece holds the
  // file's first few bytes. Unless a pipe is packed, this waits for no more than a line of it.
  std::string_view Read();

  // Of the current file. That of a member is as in "games.zip/1.pgn".
  const std::filesystem::path& path() const { return path_; }
  bool is_member() const { return path_ != file_.path(); }

 private:
  class Archive;

  File file_;
  std::filesystem::path path_;
  // What was read to tell whether the file is packed, until it is passed on.
  std::string start_;
  std::string piece_;
  bool started_ = false;
  // A terminal would be waited on again after its end.
  bool ended_ = false;
  std::unique_ptr<Archive> archive_;
};

// "games.pgn" for "games.pgn.zst", and "games" for "games.tar.gz".
std::filesystem::path UnpackedName(std::filesystem::path path);

}  // namespace alea
