#include "alea/tools/cli/level_file.h"

#include "alea/core/util/environment.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/core/util/text_file.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr size_t kMaxBytes = size_t{256} << 10;
// The file, its levels, and the fields of one.
constexpr int kMaxNesting = 3;

}  // namespace

fs::path LevelFile::DefaultPath() {
  const std::optional<fs::path> folder = UserFolder("XDG_STATE_HOME", ".local/state");
  if (!folder) throw InputError("there is no home folder for the level; give --profile");
  return *folder / "levels.json";
}

AdaptiveLevel LevelFile::Load() const {
  const Json levels = ReadLevels();
  if (!levels.contains(key_)) return {};
  const Json& entry = levels[key_];
  if (!entry.contains("difficulty") || !entry["difficulty"].is_number() ||
      !entry.contains("games") || !entry["games"].is_number_unsigned()) {
    Refuse();
  }
  const AdaptiveLevel level = {entry["difficulty"].get<double>(), entry["games"].get<uint32_t>()};
  if (level.difficulty < 0 || level.difficulty > 1) Refuse();
  return level;
}

void LevelFile::Save(const AdaptiveLevel& level) const {
  Json levels = ReadLevels();
  levels[key_] = {{"difficulty", level.difficulty}, {"games", level.games}};
  if (path_.has_parent_path()) CreateFolder(path_.parent_path());
  WriteFileAtomically(path_, JsonLine({{"version", kVersion}, {"levels", levels}}));
}

Json LevelFile::ReadLevels() const {
  if (std::error_code error; !fs::exists(path_, error)) return Json::object();
  // Copying a value takes stack for each level of it.
  const auto check_nesting = [this](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kMaxNesting) {
      throw InputError("{} is nested over the limit of {} deep", Quoted(path_.string()),
                       kMaxNesting);
    }
    return true;
  };
  Json file = Json::parse(ReadTextFile(path_, kMaxBytes), check_nesting, false);
  if (!file.is_object() || file["version"] != kVersion || !file["levels"].is_object()) Refuse();
  return file["levels"];
}

void LevelFile::Refuse() const {
  throw InputError(
      "{} is not a file of levels of version {}; remove it, or choose another --profile",
      Quoted(path_.string()), kVersion);
}

}  // namespace alea::cli
