#include "alea/selfplay/records/stored_game.h"

#include <filesystem>
#include <optional>

#include "alea/core/eval/model.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_reader.h"
#include "alea/selfplay/records/record_writer.h"

namespace alea {
namespace {

// The rules that a model, a run or records hold; nothing for any other path or name.
std::optional<std::string> RulesStoredIn(const std::filesystem::path& path) {
  if (path.extension() == ".safetensors" || !ModelsIn(path).empty()) {
    return Model::Load(path).info.rules.toml;
  }
  if (std::error_code error;
      path.extension() != kRecordExtension && !std::filesystem::is_directory(path, error)) {
    return std::nullopt;
  }
  GameReader reader(FindRecordFiles({path.string()}));
  if (reader.Next() == nullptr) throw InputError("{} holds no game", Quoted(path.string()));
  return reader.variant()->rules().toml;
}

}  // namespace

std::shared_ptr<const Variant> LoadLocalRules(const std::string& toml, const std::string& source,
                                              std::vector<std::string> overrides) {
  const std::filesystem::path book = ParseToml(toml, source).Path("setup.file");
  if (std::error_code error; std::filesystem::is_regular_file(book, error)) {
    overrides.insert(overrides.begin(), "setup.file=" + TomlString(book.string()));
  }
  return LoadStoredVariant(toml, Quoted(source), overrides);
}

std::shared_ptr<const Variant> LoadGameOrStored(const std::string& game,
                                                const std::vector<std::string>& overrides) {
  const std::optional<std::string> stored =
      IsBuiltInGame(game) ? std::nullopt : RulesStoredIn(game);
  return stored ? LoadLocalRules(*stored, game, overrides) : LoadVariant(game, overrides);
}

}  // namespace alea
