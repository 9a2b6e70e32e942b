#include "alea/core/eval/model.h"

#include <utility>

#include "alea/core/eval/model_list.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormat = "alea-model";
constexpr std::string_view kExtension = ".safetensors";
constexpr std::string_view kConstantPrefix = "search.";

}  // namespace

void ModelInfo::CheckFits(const Variant& variant, bool transfer) const {
  const Encoding& needed = variant.encoding();
  const std::string misfit = fmt::format("model {} learned {} and does not fit {}", id,
                                         Quoted(rules.name), Quoted(variant.rules().name));
  if (!Reads(needed)) {
    throw InputError("{}: it reads {} inputs of version {}, and the game gives {} version {}",
                     misfit, encoding, encoding_version, needed.name, needed.version);
  }
  if (!transfer && rules.combat != variant.rules().combat) {
    throw InputError("{}: its combat rule is {}, not {}. Add transfer=true to use it all the same",
                     misfit, rules.combat, variant.rules().combat);
  }
}

Model Model::For(const Variant& variant, std::string architecture, Tensors weights, int64_t steps,
                 int64_t games, int encoding_version) {
  ModelInfo info{
      .id = fmt::format("{:08}-{}", steps, Checksum(weights)),
      .architecture = std::move(architecture),
      .encoding = variant.encoding().name,
      .encoding_version = encoding_version > 0 ? encoding_version : variant.encoding().version,
      .rules = variant.rules(),
      .steps = steps,
      .games = games};
  return {std::move(info), std::move(weights)};
}

ModelInfo ModelInfo::Of(std::map<std::string, std::string> metadata, std::string_view source) {
  if (metadata["format"] != kFormat) throw InputError("{} is not an Alea model", source);
  const auto text = [&](const std::string& key) {
    if (!metadata.contains(key)) throw InputError("{} lacks the metadata '{}'", source, key);
    return metadata[key];
  };
  const auto number = [&](const std::string& key) {
    const auto value = ParseNumber<int64_t>(text(key));
    if (!value) throw InputError("the metadata '{}' of {} is not a number", key, source);
    return *value;
  };
  if (number("format_version") != kModelFormatVersion) {
    throw InputError("{} has model format {}, and this release reads {}; upgrade Alea", source,
                     text("format_version"), kModelFormatVersion);
  }
  std::map<std::string, float> constants;
  for (const auto& [key, value] : metadata) {
    if (!key.starts_with(kConstantPrefix)) continue;
    const auto constant = ParseNumber<float>(value);
    if (!constant) throw InputError("the metadata {} of {} is not a number", Quoted(key), source);
    constants[key.substr(kConstantPrefix.size())] = *constant;
  }
  return {.id = text("id"),
          .architecture = text("architecture"),
          .encoding = text("encoding"),
          .encoding_version = static_cast<int>(number("encoding_version")),
          .rules = {text("game"), text("setup"), text("combat"), text("rules")},
          .steps = number("steps"),
          .games = number("games"),
          .search = metadata["search"],
          .constants = std::move(constants)};
}

Model Model::Parse(std::string_view bytes, std::string_view source) {
  TensorFile file = ParseTensors(bytes, source);
  return {ModelInfo::Of(std::move(file.metadata), source), std::move(file.tensors)};
}

Model Model::Load(const fs::path& path) {
  fs::path file = path;
  if (std::error_code error; fs::is_directory(path, error)) {
    const std::vector<fs::path> models = ReadModelList(path);
    if (models.empty()) {
      throw InputError("{} holds no model; name a run's folder or a model file",
                       Quoted(path.string()));
    }
    file = models.back();
    if (!fs::exists(file, error)) {
      throw InputError("the run's newest model, {}, is missing; name an older one's file",
                       Quoted(file.string()));
    }
  }
  return Parse(ReadTensorBytes(file), Quoted(file.string()));
}

std::string Model::Serialize() const {
  TensorFile file = {{{"format", std::string(kFormat)},
                      {"format_version", std::to_string(kModelFormatVersion)},
                      {"id", info.id},
                      {"architecture", info.architecture},
                      {"encoding", info.encoding},
                      {"encoding_version", std::to_string(info.encoding_version)},
                      {"game", info.rules.name},
                      {"setup", info.rules.setup},
                      {"combat", info.rules.combat},
                      {"rules", info.rules.toml},
                      {"steps", std::to_string(info.steps)},
                      {"games", std::to_string(info.games)}},
                     weights};
  if (!info.search.empty()) file.metadata["search"] = info.search;
  for (const auto& [key, value] : info.constants) {
    file.metadata[std::string(kConstantPrefix) + key] = fmt::format("{}", value);
  }
  return SerializeTensors(file);
}

fs::path ModelPathIn(const fs::path& run, std::string_view id) {
  return run / "models" / fmt::format("{}{}", id, kExtension);
}

std::vector<fs::path> ModelsIn(const fs::path& run) {
  std::vector<fs::path> models = ReadModelList(run);
  std::error_code error;
  std::erase_if(models, [&](const fs::path& model) { return !fs::exists(model, error); });
  return models;
}

}  // namespace alea
