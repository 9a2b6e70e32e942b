#include "alea/selfplay/agents/uci_engine.h"

#include <chrono>
#include <utility>

#include <fmt/format.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// Apart from the time for a move, which may be far shorter than loading a net, or far longer than a
// user would wait to hear that a program is no engine.
constexpr double kGreetingSeconds = 10;
constexpr std::chrono::milliseconds kTimeToQuit(250);
constexpr const char* kVariantPathOption = "variantpath";
// Of all their names and choices together.
constexpr size_t kMaxOptionBytes = size_t{64} << 10;

}  // namespace

UciEngine::~UciEngine() {
  const auto deadline = ChildProcess::Deadline::clock::now() + kTimeToQuit;
  process_.WriteLine("quit");
  while (process_.ReadLine(deadline, {})) {
  }
}

bool UciEngine::Greet(const std::stop_token& stop) {
  if (!Ask("uci", "uciok", kGreetingSeconds, stop)) return false;
  // The variants of a file are listed only once the engine has read it.
  const auto path = config_.options.find(kVariantPathOption);
  if (const UciOption* option = FindUciOption(options_, kVariantPathOption);
      option != nullptr && path != config_.options.end()) {
    process_.WriteLine("setoption name " + option->name + " value " +
                       option->Checked(path->second));
    options_.clear();
    option_bytes_ = 0;
    if (!Ask("uci", "uciok", kGreetingSeconds, stop)) return false;
  }
  SetOptions();
  return true;
}

void UciEngine::SetOptions() try {
  for (const auto& [name, value] : config_.options) UciOptionNamed(options_, name).Checked(value);
  for (const UciOption& option : options_) {
    const auto given = config_.options.find(Lower(option.name));
    if (given == config_.options.end() || given->first == kVariantPathOption) continue;
    const std::string value =
        option.type == "button" ? "" : " value " + option.Checked(given->second);
    process_.WriteLine("setoption name " + option.name + value);
  }
} catch (const InputError& error) {
  throw InputError("{}: {}", Quoted(config_.command[0]), error.what());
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
    const std::vector<std::string_view> words = Words(*line);
    if (words.empty()) continue;
    if (words[0] == word) return line;
    std::optional<UciOption> option = word == "uciok" ? UciOption::Parse(*line) : std::nullopt;
    if (option) {
      AddOption(std::move(*option));
    } else if (words[0] != "id") {
      last_remark_ = Trim(*line);
    }
  }
  return std::nullopt;
}

void UciEngine::AddOption(UciOption option) {
  option_bytes_ += option.name.size();
  for (const std::string& choice : option.choices) option_bytes_ += choice.size() + 1;
  if (option_bytes_ > kMaxOptionBytes) {
    throw InputError("{} lists options whose names and choices are over the limit of {} KiB",
                     Quoted(config_.command[0]), kMaxOptionBytes >> 10);
  }
  options_.push_back(std::move(option));
}

}  // namespace alea
