#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "alea/core/game/variant.h"
#include "alea/core/util/files.h"
#include "alea/v1/record.pb.h"

namespace alea {

// Bytes of a record file that hold no readable block.
struct Damage {
  std::filesystem::path path;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  // The file ends inside a block, as after a crash. Otherwise the bytes are corrupt.
  bool torn = false;
  // Nothing in the file looks like a block.
  bool foreign = false;

  std::string Describe() const;
};

// Streams the blocks of one file, and steps over damage.
class BlockReader {
 public:
  // Damage is appended to `damage`, which must outlive the reader.
  BlockReader(const std::filesystem::path& path, std::vector<Damage>& damage);

  // False at the end. Throws `InputError` for a later format.
  bool Next(v1::GameBatch& batch);

  const std::filesystem::path& path() const { return file_.path(); }

 private:
  // Reads until `count` bytes are at hand, if the file has them, and returns all that are.
  std::string_view Peek(size_t count);
  void Consume(size_t count);
  void SkipDamage(size_t count, bool torn);

  File file_;
  std::vector<Damage>& damage_;
  std::string buffer_;
  size_t consumed_ = 0;
  uint64_t offset_ = 0;
  uint64_t searched_bytes_ = 0;
  bool has_block_ = false;
};

// The files themselves, and the record files anywhere under the folders, in the order of their
// names. Throws `InputError` for a path that is missing, or a folder without any.
std::vector<std::filesystem::path> FindRecordFiles(const std::vector<std::string>& paths);
// As above for one folder, which may be missing or have none.
std::vector<std::filesystem::path> RecordFilesUnder(const std::filesystem::path& folder);

// Streams the games of many files, each with its variant.
class GameReader {
 public:
  explicit GameReader(std::vector<std::filesystem::path> files) : files_(std::move(files)) {}

  // Null at the end. The game is valid until the next call. Throws `InputError` for a game that
  // fails `CheckColumns`, or rules that do not compile.
  const v1::Game* Next();

  // Of the latest game.
  const std::shared_ptr<const Variant>& variant() const { return variant_; }
  const std::filesystem::path& path() const { return blocks_->path(); }
  // All that was stepped over so far.
  const std::vector<Damage>& damage() const { return damage_; }

 private:
  std::vector<std::filesystem::path> files_;
  size_t next_file_ = 0;
  std::vector<Damage> damage_;
  std::unique_ptr<BlockReader> blocks_;
  v1::GameBatch batch_;
  int next_game_ = 0;
  std::string variant_toml_;
  std::shared_ptr<const Variant> variant_;
};

}  // namespace alea
