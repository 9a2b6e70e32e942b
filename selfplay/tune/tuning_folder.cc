#include "alea/selfplay/tune/tuning_folder.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/shard_folder.h"

namespace alea {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;
constexpr size_t kMaxFileBytes = size_t{4} << 20;

std::string TextOf(const Json& json) {
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json PlanOf(const Tuning& tuning) {
  return {{"format_version", kFormatVersion},
          {"rules", tuning.variant.rules().toml},
          {"book", BookChecksum(tuning.variant.rules())},
          {"agent", tuning.agent.text},
          {"evaluator", tuning.agent.evaluator},
          {"referee", tuning.referee != nullptr ? tuning.referee->text : ""},
          {"vary", tuning.vary},
          {"games", tuning.games},
          {"seed", tuning.seed}};
}

// Runs `read` on the file's contents.
auto Reading(const fs::path& file, const auto& read) try {
  return read(Json::parse(ReadFile(file, kMaxFileBytes),
                          [](int depth, auto /*event*/, auto&) { return depth < 4; }));
} catch (const Json::exception& error) {
  throw InputError("{} is damaged: {}", Quoted(file.string()), Quoted(error.what()));
}

}  // namespace

TuningFolder::TuningFolder(const Tuning& tuning) : plan_(TextOf(PlanOf(tuning))) {
  if (tuning.folder.empty()) return;
  file_ = tuning.folder / "tuning.json";
  const std::string folder = Quoted(tuning.folder.string());
  if (fs::exists(file_)) {
    Reading(file_, [&](const Json& stored) {
      const Json plan = Json::parse(plan_);
      for (const auto& [key, value] : plan.items()) {
        if (stored.at(key) == value) continue;
        throw InputError("{} holds a tuning with other {}; choose another folder, or remove it",
                         folder, key == "rules" ? key : "settings (" + key + ")");
      }
    });
  } else if (fs::exists(tuning.folder) && !fs::is_empty(tuning.folder)) {
    throw InputError("{} holds something other than a tuning; choose a new folder", folder);
  }
  CreateFolder(tuning.folder);
  if (!fs::exists(file_)) WriteFileAtomically(file_, plan_);
  lock_ = File::Lock(tuning.folder / "tuning.lock", "another tuning");
}

std::optional<Spsa::State> TuningFolder::Load(size_t coordinates) const {
  if (file_.empty()) return std::nullopt;
  return Reading(file_, [&](const Json& stored) -> std::optional<Spsa::State> {
    if (!stored.contains("pairs")) return std::nullopt;
    Spsa::State state = {stored.at("centre").get<Spsa::Point>(), stored.at("pairs").get<int64_t>(),
                         stored.at("squares").get<double>(), stored.at("sums").get<Spsa::Point>()};
    const auto within = [&](const Spsa::Point& point, double most) {
      return point.size() == coordinates &&
             std::ranges::all_of(point, [&](double x) { return x >= 0 && x <= most; });
    };
    if (within(state.centre, 1) && within(state.sums, state.trials) && state.squares >= 0)
      return state;
    throw InputError("{} is damaged: its numbers are out of range", Quoted(file_.string()));
  });
}

void TuningFolder::Save(const Spsa::State& state) const {
  if (file_.empty()) return;
  Json json = Json::parse(plan_);
  json.update({{"pairs", state.trials},
               {"centre", state.centre},
               {"squares", state.squares},
               {"sums", state.sums}});
  WriteFileAtomically(file_, TextOf(json));
}

}  // namespace alea
