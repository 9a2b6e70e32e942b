#include "alea/selfplay/records/record_reader.h"

#include <algorithm>
#include <set>

#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/block.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_writer.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

// Puts the file's name before an `InputError` of `work`.
auto InFile(const fs::path& path, const auto& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

}  // namespace

std::string Damage::Describe() const {
  if (foreign) return fmt::format("{} is not an Alea record file", Quoted(path.string()));
  return fmt::format("{} is {}: {} bytes from byte {} hold no whole block", Quoted(path.string()),
                     torn ? "cut short" : "corrupt (checksum mismatch)", bytes, offset);
}

BlockReader::BlockReader(const fs::path& path, std::vector<Damage>& damage)
    : file_(File::Open(path)), damage_(damage) {}

std::string_view BlockReader::Peek(size_t count) {
  constexpr size_t kReadAhead = size_t{1} << 16;
  if (buffer_.size() - consumed_ < count) {
    buffer_.erase(0, std::exchange(consumed_, 0));
    file_.Read(count - buffer_.size() + kReadAhead, buffer_);
  }
  return std::string_view(buffer_).substr(consumed_);
}

void BlockReader::Consume(size_t count) {
  consumed_ += count;
  offset_ += count;
}

void BlockReader::SkipDamage(size_t count, bool torn) {
  const bool continues = !damage_.empty() && damage_.back().path == path() &&
                         damage_.back().offset + damage_.back().bytes == offset_;
  if (!continues) damage_.push_back({path(), offset_, 0, torn});
  damage_.back().bytes += count;
  Consume(count);
}

bool BlockReader::Next(v1::GameBatch& batch) {
  for (std::string_view bytes; !(bytes = Peek(kBlockHeaderBytes)).empty();) {
    const bool has_magic = kBlockMagic.starts_with(bytes.substr(0, kBlockMagic.size()));
    has_block_ = has_block_ || (has_magic && offset_ == 0);
    const std::optional<BlockHeader> header = DecodeBlockHeader(bytes);
    if (!header) {
      const bool torn = has_magic && bytes.size() < kBlockHeaderBytes;
      SkipDamage(torn ? bytes.size() : std::min(bytes.find(kBlockMagic[0], 1), bytes.size()), torn);
      continue;
    }
    has_block_ = true;
    if (header->version != kRecordFormatVersion) {
      throw InputError("{} has record format {}, and this release reads {}; upgrade Alea",
                       Quoted(path().string()), header->version, kRecordFormatVersion);
    }
    if (std::max(header->stored_bytes, header->message_bytes) > kMaxBlockBytes) {
      throw InputError("{} has a block over the limit of {} MiB", Quoted(path().string()),
                       kMaxBlockBytes >> 20);
    }
    const size_t size = kBlockHeaderBytes + header->stored_bytes;
    bytes = Peek(size).substr(0, size);
    if (bytes.size() == size && InFile(path(), [&] {
          return DecodeBlockPayload(*header, bytes.substr(kBlockHeaderBytes), batch);
        })) {
      Consume(size);
      return true;
    }
    // Each such header has cost a look at all that it claims, and they could overlap.
    searched_bytes_ += bytes.size();
    if (searched_bytes_ > 8 * (offset_ + kMaxBlockBytes)) {
      throw InputError("{} has too many damaged blocks that overlap", Quoted(path().string()));
    }
    // Whole blocks may follow a torn one, as when files are joined.
    SkipDamage(kBlockHeaderBytes, bytes.size() < size);
  }
  if (!has_block_ && offset_ > 0) damage_.back().foreign = true;
  return false;
}

std::vector<fs::path> RecordFilesUnder(const fs::path& folder) {
  return FilesUnder(folder, kRecordExtension);
}

std::vector<fs::path> FindRecordFiles(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  // Paths may overlap, as a folder and a file in it do. A pipe has no canonical name.
  std::set<fs::path> seen;
  for (const fs::path& file : FindFiles(paths, kRecordExtension)) {
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (error || seen.insert(real).second) files.push_back(file);
  }
  return files;
}

const v1::Game* GameReader::Next() {
  while (next_game_ >= batch_.games_size()) {
    next_game_ = 0;
    if (blocks_ && blocks_->Next(batch_)) continue;
    batch_.Clear();
    if (next_file_ == files_.size()) return nullptr;
    blocks_ = std::make_unique<BlockReader>(files_[next_file_++], damage_);
  }
  if (next_game_ == 0 && (!variant_ || batch_.rules().toml() != variant_toml_)) {
    variant_ = LoadStoredVariant(batch_.rules().toml(), Quoted(path().string()));
    variant_toml_ = batch_.rules().toml();
  }
  const v1::Game& game = batch_.games(next_game_++);
  InFile(path(), [&] { CheckColumns(game); });
  return &game;
}

}  // namespace alea
