#include "alea/selfplay/records/record_writer.h"

#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/block.h"
#include "alea/selfplay/records/game_record.h"

namespace alea {
namespace {

constexpr size_t kBlockBytes = size_t{128} << 10;
constexpr double kSecondsBetweenFlushes = 2;

// A guess, cheaper than protobuf's exact count.
size_t RoughBytes(const v1::Game& game) {
  size_t bytes = 100 + game.start().size() + game.white().agent().size() +
                 game.black().agent().size() + game.actions_size() * 3 +
                 game.white_values_size() * 9 + game.policy_actions_size() * 4;
  for (const v1::Tag& tag : game.tags()) bytes += 6 + tag.name().size() + tag.value().size();
  return bytes;
}

}  // namespace

std::filesystem::path NewRecordFile(const std::filesystem::path& folder, const std::string& name) {
  if (const auto files = FilesUnder(folder, kRecordExtension); !files.empty()) {
    throw InputError("{} already holds records ({}); choose another folder, or remove them",
                     Quoted(folder.string()), files.front().filename().string());
  }
  CreateFolder(folder);
  return folder / name;
}

RecordWriter::RecordWriter(const std::filesystem::path& path) : file_(File::Create(path)) {}

RecordWriter::RecordWriter(File file) : file_(std::move(file)) {}

void RecordWriter::Add(const RuleSet& rules, v1::Game game) {
  CheckColumns(game);
  if (batch_.rules().toml() != rules.toml) {
    Flush();
    *batch_.mutable_rules() = ToProto(rules);
  }
  batch_bytes_ += RoughBytes(game);
  *batch_.add_games() = std::move(game);
  const bool is_late = flushes_in_time_ && since_flush_.Seconds() >= kSecondsBetweenFlushes;
  if (batch_bytes_ >= kBlockBytes || is_late) Flush();
}

void RecordWriter::Flush() {
  if (batch_.games().empty()) return;
  // Games that cannot be written are dropped: their caller hears of it, and may offer them again.
  v1::GameBatch full;
  full.mutable_games()->Swap(batch_.mutable_games());
  *full.mutable_rules() = batch_.rules();
  batch_bytes_ = 0;
  since_flush_.Restart();
  file_.Write(EncodeBlock(full));
}

void RecordWriter::Sync() {
  Flush();
  file_.Sync();
}

}  // namespace alea
