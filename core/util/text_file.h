#pragma once

// Every text file that Alea reads comes through here, however it is packed and encoded.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace alea {

class TextDecoder;
class Unpacker;

// Streams what a path holds as UTF-8: one file, or several if it is an archive. It leaves out an
// archive's hidden files, read-me files and licences.
class TextReader {
 public:
  // "-" is standard input. With an `extension`, only such members of an archive are read.
  explicit TextReader(const std::filesystem::path& path, std::string_view extension = {});
  TextReader(const TextReader&) = delete;
  TextReader& operator=(const TextReader&) = delete;
  ~TextReader();

  // Moves to the first file, or the next. False if there is none.
  bool NextFile();
  // Appends what is at hand of the current file. False once it is at its end. Throws `InputError`
  // for what is not text, and for an archive that is damaged or has no file to read.
  bool ReadSome(std::string& text);

  // Of the current file.
  const std::filesystem::path& path() const;

 private:
  std::unique_ptr<Unpacker> files_;
  std::string extension_;
  std::unique_ptr<TextDecoder> decoder_;
  bool started_ = false;
  bool in_file_ = false;
};

// One whole file, less any byte-order mark, and with "\n" for every kind of line ending. Refuses
// more than `limit` bytes of text.
std::string ReadTextFile(const std::filesystem::path& path, size_t limit);

// Whether `path` is named as a file with this extension, packed or not, or is an archive with one.
bool HoldsTextFile(const std::filesystem::path& path, std::string_view extension);
// As `FindFiles`, with all in the folders that `HoldsTextFile`.
std::vector<std::filesystem::path> FindTextFiles(const std::vector<std::string>& paths,
                                                 std::string_view extension);

}  // namespace alea
