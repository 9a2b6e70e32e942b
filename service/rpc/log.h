#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <variant>

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): the name is spdlog's.
}

namespace alea {

// Events with named fields, one to a line on standard error, as text or JSON. Values are escaped,
// so a client's text cannot forge a line. A line that cannot be written is dropped. Thread-safe,
// and cheap to copy.
class Logger {
 public:
  enum class Level : uint8_t { kDebug, kInfo, kWarn, kError };

  struct Field {
    std::string_view name;
    std::variant<std::string_view, int64_t, double> value;
  };
  using Fields = std::initializer_list<Field>;

  // Says nothing.
  Logger() = default;
  // `format` is "text" or "json"; `level` is "debug", "info", "warn", "error" or "off". Throws
  // `InputError`.
  Logger(std::string_view format, std::string_view level);

  void Write(Level level, std::string_view message, Fields fields = {}) const;
  void Info(std::string_view message, Fields fields = {}) const {
    Write(Level::kInfo, message, fields);
  }
  void Warn(std::string_view message, Fields fields = {}) const {
    Write(Level::kWarn, message, fields);
  }
  // A sentence for the person who ran the command. As text it stands alone, at any level.
  void Say(std::string_view sentence, Fields fields = {}) const;

  bool Wants(Level level) const;
  bool json() const { return json_; }

 private:
  std::shared_ptr<spdlog::logger> logger_;
  bool json_ = false;
};

}  // namespace alea
