#include "alea/training/run/metrics_log.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace alea {
namespace {

namespace fs = std::filesystem;

nlohmann::ordered_json LineOf(const char* kind, const Moment& moment) {
  return {{"kind", kind},
          {"steps", moment.steps},
          {"games", moment.games},
          {"positions", moment.positions},
          {"seconds", moment.seconds},
          {"cpu_seconds", moment.cpu_seconds}};
}

}  // namespace

MetricsLog::MetricsLog(const RunFolder& folder, const Checkpoint& resumed)
    : lines_(File::Lock(folder.path() / "metrics.jsonl", "another learner")),
      bytes_(std::min<uint64_t>(fs::file_size(lines_.path()), resumed.metrics_bytes)),
      events_(folder.path() / "tensorboard", folder.session(), resumed.steps + 1) {
  fs::resize_file(lines_.path(), bytes_);
}

void MetricsLog::Write(const Moment& moment, std::span<const Metric> metrics) {
  nlohmann::ordered_json line = LineOf("progress", moment);
  std::vector<Scalar> scalars = {{"run/games", static_cast<double>(moment.games)},
                                 {"run/positions", static_cast<double>(moment.positions)},
                                 {"run/seconds", moment.seconds}};
  for (const Metric& metric : metrics) {
    line[metric.name] = metric.value;
    scalars.push_back({fmt::format("{}/{}", metric.group, metric.name), metric.value});
  }
  WriteLine(line.dump());
  events_.Write(moment.steps, scalars);
}

void MetricsLog::Write(const Moment& moment, const Strength& strength) {
  nlohmann::ordered_json line = LineOf("strength", moment);
  line["opponent"] = strength.opponent;
  line["match_games"] = strength.games;
  line["score"] = strength.score.value;
  line["score_low"] = strength.score.low;
  line["score_high"] = strength.score.high;
  line["elo"] = EloOf(strength.score.value);
  WriteLine(line.dump());
  events_.Write(moment.steps,
                std::array{Scalar{"score/" + strength.opponent, strength.score.value},
                           Scalar{"elo/" + strength.opponent, EloOf(strength.score.value)}});
}

void MetricsLog::WriteLine(const std::string& json) {
  lines_.Write(json + '\n');
  bytes_ += json.size() + 1;
}

}  // namespace alea
