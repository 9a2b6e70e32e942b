#include <algorithm>
#include <array>
#include <cstdio>
#include <span>
#include <thread>

#include <fmt/ranges.h>

#include "alea/core/game/steps.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/lines.h"
#include "alea/core/util/stopwatch.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/cli/uci_text.h"

namespace alea::cli {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::string_view kUsualArray = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
constexpr int kMostLines = 256;
// Play goes on past draws, so nothing else bounds the history that each step is compared with.
constexpr size_t kMostSteps = 20'000;
constexpr int kDefaultOverheadMs = 10;
constexpr int kMostOverheadMs = 5000;

// One call writes whole lines, so the two threads' messages never mix. Neither may throw here, so
// `FlushOutput` reports a failure later.
void Send(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void SendError(const std::exception& error) {
  Send(fmt::format("info string error: {}\n", error.what()));
}

std::string Joined(Words words) { return fmt::format("{}", fmt::join(words, " ")); }

// The words before `marker`, and those after it.
std::pair<Words, Words> SplitAt(Words words, std::string_view marker) {
  const size_t at = std::ranges::find(words, marker) - words.begin();
  return {words.first(at), words.subspan(std::min(at + 1, words.size()))};
}

int ReadSpin(const std::string& name, const std::string& value, int min, int max) {
  const std::optional<int> number = ParseNumber<int>(value);
  if (!number || *number < min || *number > max) {
    throw InputError("{} must be from {} to {}, not {}", name, min, max, Quoted(value));
  }
  return *number;
}

// The main thread reads commands while another searches. Whatever would touch the agent or the
// position stops that search first.
class UciCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--agent AGENT", spec_,
              "Who plays; see docs/search.md. The default is minimax:ms=1000, on the board with "
              "eval=classic");
    common_.Declare(flags);
  }

  int Run() override {
    if (common_.json) throw InputError("uci speaks UCI, and so takes no --json");
    if (KindOf(spec_.value_or("")) == "remote") {
      throw InputError("a remote agent cannot follow UCI's clock; use eval=grpc://HOST:PORT");
    }
    if (!common_.game && !ModelPathOf(spec_.value_or("minimax"), *LoadVariant("chess")))
      common_.game = "chess";
    Load(common_);
    has_usual_setup_ = variant_->rules().setup == "standard";
    LineReader input("-");
    while (const std::optional<std::string_view> line = input.Next()) {
      const std::vector<std::string_view> words = alea::Words(*line);
      if (words.empty()) continue;
      if (words[0] == "quit") {
        Stop();
        break;
      }
      try {
        Obey(words[0], Words(words).subspan(1));
      } catch (const InputError& error) {
        SendError(error);
      }
      FlushOutput();
    }
    // A script's last search may finish.
    if (!infinite_ && search_.joinable()) search_.join();
    Stop();
    FlushOutput();
    return kExitOk;
  }

 private:
  void Load(const CommonFlags& flags) {
    const std::shared_ptr<const Variant> variant = flags.LoadGame({spec_.value_or("")});
    const bool has_classic = std::ranges::count(variant->Heuristics(), "classic") > 0;
    const std::string spec =
        spec_.value_or(has_classic ? "minimax:ms=1000,eval=classic" : "minimax:ms=1000");
    agent_ = std::make_unique<SoloAgent>(WithRequest(LoadAgent(spec, *variant), request_));
    position_ = StartOf(*variant, common_.seed, 0);
    variant_ = variant;
    NewGame();
  }

  void NewGame() {
    agent_->NewGame();
    rng_ = Rng::For(common_.seed, 0, Stream::kWhiteSearch);
  }

  void Stop() { search_ = {}; }

  void Obey(std::string_view command, Words words) {
    if (command == "uci") {
      return Send(
          fmt::format("id name Alea\nid author the Alea authors\n"
                      "option name UCI_Chess960 type check default false\n"
                      "option name MultiPV type spin default 1 min 1 max {}\n"
                      "option name Move Overhead type spin default {} min 0 max {}\nuciok\n",
                      kMostLines, kDefaultOverheadMs, kMostOverheadMs));
    }
    if (command == "isready") return Send("readyok\n");
    constexpr std::array<std::string_view, 5> kOthers = {"go", "position", "setoption", "stop",
                                                         "ucinewgame"};
    if (std::ranges::count(kOthers, command) == 0) {
      throw InputError("{}", UnknownName("command", command, kOthers));
    }
    Stop();
    if (command == "go") Start(words);
    if (command == "position") SetPosition(words);
    if (command == "setoption") SetOption(words);
    if (command == "ucinewgame") NewGame();
  }

  void SetOption(Words words) {
    const auto [before, after] = SplitAt(SplitAt(words, "name").second, "value");
    const std::string name = Lower(Joined(before));
    const std::string value = Lower(Joined(after));
    if (name == "multipv") {
      request_.lines = ReadSpin(name, value, 1, kMostLines);
    } else if (name == "move overhead") {
      overhead_ms_ = ReadSpin(name, value, 0, kMostOverheadMs);
    } else if (name != "uci_chess960") {
      throw InputError("unknown option {}; threads and memory_mb are keys of --agent",
                       Quoted(name));
    } else if (value != "true" && value != "false") {
      throw InputError("UCI_Chess960 must be true or false, not {}", Quoted(value));
    } else if (has_usual_setup_) {
      CommonFlags flags = common_;
      if (value == "true") flags.overrides.emplace_back("setup.name=chess960");
      Load(flags);
    }
  }

  std::unique_ptr<Position> UsualArray() const try {
    return variant_->Parse(kUsualArray);
  } catch (const InputError&) {
    throw InputError(
        "startpos is no position of {}; send 'position fen' and a line of `alea setup`",
        Quoted(variant_->rules().name));
  }

  // After a bad one there is no position, rather than an earlier one to answer for by mistake.
  void SetPosition(Words words) {
    position_.reset();
    const auto [start, steps] = SplitAt(words, "moves");
    if (start.empty() || (start[0] != "startpos" && start[0] != "fen")) {
      throw InputError("position needs 'startpos' or 'fen'");
    }
    if (steps.size() > kMostSteps) {
      throw InputError("position takes at most {} moves, not {}", kMostSteps, steps.size());
    }
    std::unique_ptr<Position> position =
        start[0] == "fen" ? variant_->Parse(Joined(start.subspan(1))) : UsualArray();
    // It is for the other side to claim a draw.
    position->PlayOn();
    for (const std::string_view step : steps) {
      PlaySteps(*position, step);
      position->PlayOn();
    }
    position_ = std::move(position);
  }

  // Every `go` gets a `bestmove`, so that the other side never waits in vain.
  void Start(Words words) {
    try {
      if (!position_) throw InputError("there is no position");
      const Go go = ParseGo(words, position_->ToAct(), overhead_ms_ / 1000.0);
      request_.budget = go.budget;
      request_.depth = go.depth;
      infinite_ = go.infinite;
      search_ = std::jthread([this](const std::stop_token& stop) {
        const std::string best = Search(stop);
        if (infinite_) WaitFor(stop);
        Send(fmt::format("bestmove {}\n", best));
      });
    } catch (const InputError& error) {
      SendError(error);
      Send("bestmove 0000\n");
    }
  }

  std::string Search(const std::stop_token& stop) {
    if (position_->Actions().empty()) return "0000";
    const Stopwatch stopwatch;
    bool reported = false;
    request_.on_lines = [&](const Decision& decision, std::span<const Line> lines) {
      Send(FormatInfo(*position_, decision, lines, stopwatch.Seconds()));
      reported = true;
    };
    try {
      Decision decision;
      agent_->Decide({*position_, rng_, stop}, decision);
      if (decision.searched && !reported) {
        OutcomeList outcomes;
        position_->Outcomes(decision.action, outcomes);
        const Line line = {decision.white_value, 0, {{decision.action, outcomes[0].outcome}}};
        request_.on_lines(decision, {&line, 1});
      }
      return position_->ActionText(decision.action);
    } catch (const std::exception& error) {
      SendError(error);
      return "0000";
    }
  }

  CommonFlags common_;
  std::optional<std::string> spec_;
  bool has_usual_setup_ = false;
  Request request_;
  int overhead_ms_ = kDefaultOverheadMs;

  std::shared_ptr<const Variant> variant_;
  std::unique_ptr<SoloAgent> agent_;
  std::unique_ptr<Position> position_;
  Rng rng_;
  bool infinite_ = false;
  std::jthread search_;
};

const bool uci_registered = Register<UciCommand>(
    "uci", "Plays as a UCI engine on standard input and output; the default game is chess",
    "  alea uci\n"
    "  alea uci --agent minimax:eval=classic,threads=4,memory_mb=256\n"
    "  alea uci --agent mcts:eval=runs/a");

}  // namespace
}  // namespace alea::cli
