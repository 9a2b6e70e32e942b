#include "alea/selfplay/records/shard_folder.h"

#include <array>
#include <utility>

#include <crc32c/crc32c.h>

#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlanFile = "shards.toml";
constexpr int kPlanFormatVersion = 1;

// Numbers are text too, since TOML's integers cannot hold every seed.
std::array<std::pair<std::string_view, std::string>, 7> FieldsOf(const ShardPlan& plan) {
  return {{{"shards", std::to_string(plan.shards)},
           {"seed", std::to_string(plan.seed)},
           {"white", plan.white},
           {"black", plan.black},
           {"white_model", plan.white_model},
           {"black_model", plan.black_model},
           {"rules", plan.rules}}};
}

// A plan's file may lack these.
std::array<std::pair<std::string_view, std::string>, 3> OptionalFieldsOf(const ShardPlan& plan) {
  return {{{"white_evaluator", plan.white_evaluator},
           {"black_evaluator", plan.black_evaluator},
           {"book", plan.book}}};
}

void ExpectSame(const fs::path& file, std::string_view key, std::string_view found,
                std::string_view wanted) {
  if (found == wanted) return;
  const std::string difference = key == "rules"  ? "its rules differ"
                                 : key == "book" ? "its book had other starts"
                                                 : fmt::format("{} is {} there and {} here", key,
                                                               Quoted(found), Quoted(wanted));
  throw InputError("{} belongs to another series: {}. Repeat its command, or choose another folder",
                   Quoted(file.string()), difference);
}

// False if the file says nothing of a book that `plan` has.
bool CheckPlanFile(const fs::path& file, const ShardPlan& plan) {
  Settings stored = ReadTomlFile(file);
  if (const int64_t version = stored.Int("format_version", 0, 0, INT32_MAX);
      version != kPlanFormatVersion) {
    throw InputError("{} has format {}, and this release reads {}", Quoted(file.string()), version,
                     kPlanFormatVersion);
  }
  for (const auto& [key, value] : FieldsOf(plan))
    ExpectSame(file, key, stored.Text(key, ""), value);
  for (const auto& [key, value] : OptionalFieldsOf(plan)) {
    ExpectSame(file, key, stored.Text(key, value), value);
  }
  return plan.book.empty() || stored.Has("book");
}

void CheckGame(const fs::path& file, const v1::Rules& rules, const v1::Game& game,
               const ShardPlan& plan) {
  const auto found =
      FieldsOf({rules.toml(), game.white().agent(), game.black().agent(), game.white().model_id(),
                game.black().model_id(), game.seed(), plan.shards});
  const auto wanted = FieldsOf(plan);
  for (size_t i = 0; i < found.size(); ++i) {
    ExpectSame(file, found[i].first, found[i].second, wanted[i].second);
  }
  const auto check = [&](std::string_view key, const v1::Player& player, std::string_view own) {
    if (!player.evaluator().empty()) ExpectSame(file, key, player.evaluator(), own);
  };
  check("white_evaluator", game.white(), plan.white_evaluator);
  check("black_evaluator", game.black(), plan.black_evaluator);
}

// Line for line, since the reader of TOML limits what one line may hold.
std::string TomlText(std::string_view text) {
  if (text.find('\n') == std::string_view::npos) return TomlString(text);
  std::string toml = R"(""")";
  for (const std::string_view line : Split(text, '\n')) {
    const std::string quoted = TomlString(line);
    toml += '\n' + quoted.substr(1, quoted.size() - 2);
  }
  return toml + R"(""")";
}

// Of shards that start at once, one gets to write the plan, and all must then agree with it.
void Claim(const fs::path& folder, const ShardPlan& plan, const Shard& shard) {
  const fs::path file = folder / kPlanFile;
  if (std::error_code error; !fs::exists(file, error)) {
    std::string toml = fmt::format("format_version = {}\n", kPlanFormatVersion);
    for (const auto& [key, value] : FieldsOf(plan)) {
      toml += fmt::format("{} = {}\n", key, TomlText(value));
    }
    for (const auto& [key, value] : OptionalFieldsOf(plan)) {
      if (!value.empty()) toml += fmt::format("{} = {}\n", key, TomlString(value));
    }
    const fs::path draft = folder / (shard.FileName() + ".plan");
    WriteFileAtomically(draft, toml);
    // Unlike a rename, a link never replaces a file. Some file systems have none.
    fs::create_hard_link(draft, file, error);
    if (error && error != std::errc::file_exists) fs::rename(draft, file, error);
    fs::remove(draft, error);
  }
  CheckPlanFile(file, plan);
}

void ReadPlayedGames(const fs::path& file, const ShardPlan& plan, Backlog& backlog,
                     const std::function<void(std::string_view)>& warn) {
  std::vector<Damage> damage;
  BlockReader blocks(file, damage);
  for (v1::GameBatch batch; blocks.Next(batch);) {
    if (!batch.games().empty()) CheckGame(file, batch.rules(), batch.games(0), plan);
    for (const v1::Game& game : batch.games()) {
      if (backlog.MarkPlayed(game.index())) continue;
      throw InputError("{} holds game {}, which is beyond --games, a repeat or another shard's",
                       Quoted(file.string()), game.index());
    }
  }
  for (const Damage& part : damage) {
    if (part.foreign) throw InputError("{}; remove it to play its shard again", part.Describe());
    warn(part.Describe() + "; the lost games will be played again");
  }
  if (!damage.empty() && damage.back().offset + damage.back().bytes == fs::file_size(file)) {
    fs::resize_file(file, damage.back().offset);
  }
}

void CheckStarts(const fs::path& file, const ShardPlan& plan) {
  for (GameReader reader({file}); const v1::Game* game = reader.Next();) {
    ExpectSame(file, "book", game->start(), plan.start_of(game->index()));
  }
}

}  // namespace

std::string BookChecksum(const RuleSet& rules) {
  const fs::path path = ParseToml(rules.toml, "the rules").Path("setup.file");
  if (std::error_code error; !fs::is_regular_file(path, error)) return "";
  File file = File::Open(path);
  uint32_t checksum = 0;
  for (std::string bytes; file.ReadSome(bytes) > 0; bytes.clear()) {
    checksum =
        crc32c::Extend(checksum, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  return fmt::format("{:08x}", checksum);
}

void CheckShardFolder(const fs::path& folder, const ShardPlan& plan) {
  std::error_code error;
  const bool has_plan = fs::exists(folder / kPlanFile, error);
  const bool knows_book = has_plan ? CheckPlanFile(folder / kPlanFile, plan) : plan.book.empty();
  for (const fs::path& file : RecordFilesUnder(folder)) {
    if (!file.string().ends_with(ShardFileSuffix(plan.shards))) {
      throw InputError("{} already holds records ({}); choose another folder, or remove them",
                       Quoted(folder.string()), file.filename().string());
    }
    std::vector<Damage> damage;
    if (v1::GameBatch batch;
        !has_plan && BlockReader(file, damage).Next(batch) && !batch.games().empty()) {
      CheckGame(file, batch.rules(), batch.games(0), plan);
    }
    if (!knows_book) CheckStarts(file, plan);
  }
}

RecordWriter OpenShard(const fs::path& folder, const ShardPlan& plan, Backlog& backlog,
                       const std::function<void(std::string_view)>& warn) {
  const Shard& shard = backlog.shard();
  CheckShardFolder(folder, plan);
  CreateFolder(folder);
  File file = File::Lock(folder / shard.FileName(),
                         fmt::format("another process for shard {}/{}", shard.index, shard.count));
  try {
    Claim(folder, plan, shard);
  } catch (const Error&) {
    if (std::error_code error; fs::is_empty(file.path(), error)) fs::remove(file.path(), error);
    throw;
  }
  ReadPlayedGames(file.path(), plan, backlog, warn);
  return RecordWriter(std::move(file));
}

}  // namespace alea
