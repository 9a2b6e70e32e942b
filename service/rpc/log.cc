#include "alea/service/rpc/log.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string>

#include <nlohmann/json.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr std::array<std::string_view, 2> kFormats = {"text", "json"};
constexpr std::array<std::string_view, 5> kLevelNames = {"debug", "info", "warn", "error", "off"};
constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                spdlog::level::err, spdlog::level::off};

size_t Choose(std::string_view what, std::string_view name,
              std::span<const std::string_view> names) {
  const size_t index = std::ranges::find(names, Lower(name)) - names.begin();
  if (index == names.size()) throw InputError("{}", UnknownName(what, name, names));
  return index;
}

std::string Escaped(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}
std::string Escaped(int64_t number) { return std::to_string(number); }
std::string Escaped(double number) {
  return std::isfinite(number) ? fmt::format("{:.4g}", number) : "null";
}

}  // namespace

Logger::Logger(std::string_view format, std::string_view level)
    : logger_(std::make_shared<spdlog::logger>("alea",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())),
      json_(Choose("log format", format, kFormats) == 1) {
  logger_->set_level(kLevels[Choose("log level", level, kLevelNames)]);
  const std::string time = "%Y-%m-%dT%H:%M:%S.%eZ";
  // On a terminal a line takes the place of the progress bar.
  const std::string erase = ::isatty(STDERR_FILENO) != 0 ? "\r\x1B[K" : "";
  logger_->set_pattern(json_ ? R"({"time":")" + time + "\",%v}" : erase + time + " %v",
                       spdlog::pattern_time_type::utc);
}

bool Logger::Wants(Level level) const {
  return logger_ && logger_->should_log(kLevels[static_cast<size_t>(level)]);
}

void Logger::Write(Level level, std::string_view message, Fields fields) const {
  if (!Wants(level)) return;
  const auto index = static_cast<size_t>(level);
  std::string line =
      json_ ? fmt::format(R"("level":"{}","message":{})", kLevelNames[index], Escaped(message))
            : fmt::format("{} {}", kLevelNames[index], message);
  for (const Field& field : fields) {
    line += json_ ? fmt::format(",\"{}\":", field.name) : fmt::format(" {}=", field.name);
    line += std::visit([](auto value) { return Escaped(value); }, field.value);
  }
  logger_->log(spdlog::source_loc(), kLevels[index], spdlog::string_view_t(line));
}

void Logger::Say(std::string_view sentence, Fields fields) const {
  if (json_) return Info(sentence, fields);
  if (logger_) std::fputs(fmt::format("{}\n", sentence).c_str(), stderr);
}

}  // namespace alea
