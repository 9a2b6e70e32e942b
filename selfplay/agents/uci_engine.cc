#include "alea/selfplay/agents/uci_engine.h"

#include <fmt/format.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// Apart from the time for a move, which may be far shorter than loading a net, or far longer than a
// user would wait to hear that a program is no engine.
constexpr double kGreetingSeconds = 10;
constexpr std::string_view kOptionPrefix = "option name ";
// Of all their names together.
constexpr size_t kMaxOptionBytes = size_t{64} << 10;

}  // namespace

bool UciEngine::Greet(const std::stop_token& stop) {
  if (!Ask("uci", "uciok", kGreetingSeconds, stop)) return false;
  for (const auto& [name, value] : config_.options) {
    if (options_.contains(name)) {
      process_.WriteLine(fmt::format("setoption name {} value {}", options_[name], value));
    }
  }
  return true;
}

bool UciEngine::NewGame(const std::stop_token& stop) {
  return Ask("ucinewgame\nisready", "readyok", kGreetingSeconds + config_.seconds, stop)
      .has_value();
}

std::optional<std::string> UciEngine::BestMove(std::string_view position,
                                               const std::stop_token& stop) {
  const std::optional<std::string> line =
      Ask(fmt::format("position {}\ngo {}", position, config_.limits), "bestmove", config_.seconds,
          stop);
  if (!line) return std::nullopt;
  const std::vector<std::string_view> words = Words(*line);
  return std::string(words.size() > 1 ? words[1] : "");
}

std::optional<std::string> UciEngine::Ask(std::string_view request, std::string_view word,
                                          double seconds, const std::stop_token& stop) {
  const auto deadline = ChildProcess::Deadline::clock::now() +
                        std::chrono::microseconds(static_cast<int64_t>(seconds * 1e6));
  process_.WriteLine(request);
  while (std::optional<std::string> line = process_.ReadLine(deadline, stop)) {
    const std::string_view text = Trim(*line);
    if (text.starts_with(word)) return line;
    if (word == "uciok" && text.starts_with(kOptionPrefix)) {
      AddOption(text.substr(kOptionPrefix.size()));
    }
  }
  return std::nullopt;
}

void UciEngine::AddOption(std::string_view description) {
  const std::string_view name = description.substr(0, description.find(" type "));
  option_bytes_ += name.size();
  if (option_bytes_ > kMaxOptionBytes) {
    throw InputError("{} lists options whose names are over the limit of {} KiB",
                     Quoted(config_.command[0]), kMaxOptionBytes >> 10);
  }
  options_.emplace(Lower(name), name);
}

}  // namespace alea
