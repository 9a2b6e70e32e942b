#include "alea/tools/uci/session.h"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "alea/core/game/board_view.h"
#include "alea/core/game/steps.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/tools/uci/go.h"
#include "alea/tools/uci/messages.h"

namespace alea::uci {
namespace {

using WordSpan = std::span<const std::string_view>;

constexpr std::array<std::string_view, 11> kCommands = {
    "uci",      "debug", "isready", "setoption", "register", "ucinewgame",
    "position", "go",    "stop",    "ponderhit", "quit"};
constexpr std::array<std::string_view, 2> kStarts = {"startpos", "fen"};
// Play goes on past draws, so nothing else bounds the history that each step is compared with.
constexpr size_t kMostSteps = 20'000;

// The stretch of their line that `words` cover, with its spaces as they were.
std::string_view TextOf(WordSpan words) {
  return words.empty() ? "" : std::string_view(words.front().begin(), words.back().end());
}

// The words before `marker`, and those after it.
std::pair<WordSpan, WordSpan> SplitAt(WordSpan words, std::string_view marker) {
  const size_t at = std::ranges::find(words, marker) - words.begin();
  return {words.first(at), words.subspan(std::min(at + 1, words.size()))};
}

// Skips the words before the first that is `known`, as the protocol asks.
WordSpan FromFirstOf(WordSpan words, WordSpan known) {
  return {std::ranges::find_first_of(words, known), words.end()};
}

std::unique_ptr<Position> UsualArray(const Variant& variant) {
  std::string problem;
  try {
    if (const auto* board = variant.As<BoardView>()) return variant.Parse(board->UsualStart());
  } catch (const InputError& error) {
    problem = fmt::format(" ({})", error.what());
  }
  throw InputError(
      "startpos is no position of {}{}; send 'position fen' and a line of `alea setup`",
      Quoted(variant.rules().name), problem);
}

std::unique_ptr<Position> ParsePosition(WordSpan words, const Variant& variant) {
  const auto [head, steps] = SplitAt(words, "moves");
  const WordSpan start = FromFirstOf(head, kStarts);
  if (start.empty()) throw InputError("position needs 'startpos' or 'fen'");
  if (steps.size() > kMostSteps) {
    throw InputError("position takes at most {} moves, not {}", kMostSteps, steps.size());
  }
  std::unique_ptr<Position> position =
      start[0] == "fen" ? variant.Parse(TextOf(start.subspan(1))) : UsualArray(variant);
  // It is for the other side to claim a draw.
  position->PlayOn();
  for (const std::string_view step : steps) {
    PlaySteps(*position, step);
    position->PlayOn();
  }
  return position;
}

}  // namespace

Session::Session(EngineDefaults defaults)
    : defaults_(std::move(defaults)),
      engine_(std::make_unique<Engine>(defaults_, options_.engine)),
      declarations_(DeclareOptions(engine_->hash_mb(), engine_->threads())) {}

bool Session::Obey(std::string_view line) {
  const std::vector<std::string_view> all = Words(line);
  const WordSpan words = FromFirstOf(all, kCommands);
  if (words.empty()) {
    if (!all.empty()) SendError(UnknownName("command", all[0], kCommands));
    return true;
  }
  try {
    Dispatch(words[0], words.subspan(1));
  } catch (const std::exception& error) {
    SendError(error.what());
    // The other side must not wait in vain.
    if (words[0] == "go") Send("bestmove 0000");
    if (words[0] == "isready") Send("readyok");
  }
  return words[0] != "quit";
}

void Session::FinishSearch() {
  if (search_) search_->Finish();
  search_.reset();
}

void Session::Dispatch(std::string_view command, Arguments arguments) {
  if (command == "uci") {
    Send(fmt::format("id name Alea\nid author the Alea authors\n{}\nuciok",
                     fmt::join(declarations_, "\n")));
  } else if (command == "debug") {
    debug_ = std::ranges::count(arguments, "off") == 0;
  } else if (command == "isready") {
    // Loading is done here, where no clock runs.
    if (!search_ || !search_->running()) CurrentEngine();
    Send("readyok");
  } else if (command == "setoption") {
    SetOption(arguments);
  } else if (command == "ucinewgame") {
    FinishSearch();
    if (engine_) engine_->NewGame();
  } else if (command == "position") {
    position_ = TextOf(arguments);
    CurrentPosition();  // Reports a mistake at once.
  } else if (command == "go") {
    StartSearch(arguments);
  } else if (command == "ponderhit") {
    if (search_) search_->PonderHit();
  } else if (command == "stop" || command == "quit") {
    search_.reset();
  }
}

void Session::SetOption(Arguments arguments) {
  const auto [name, value] = SplitAt(SplitAt(arguments, "name").second, "value");
  if (name.empty()) throw InputError("write 'setoption name NAME value VALUE'");
  options_.Set(fmt::format("{}", fmt::join(name, " ")), TextOf(value));
}

void Session::StartSearch(Arguments arguments) {
  FinishSearch();
  std::unique_ptr<Position> position = CurrentPosition();
  if (std::exchange(options_.clear_hash, false)) engine_->NewGame();
  Go go = ParseGo(arguments, *position, options_.overhead_ms / 1000.0);
  if (!go.skipped.empty()) {
    SendError("go skips " + Quoted(fmt::format("{}", fmt::join(go.skipped, " "))));
  }
  if (debug_ && go.budget && go.budget->seconds > 0) {
    SendNote(fmt::format("this move gets {:.0f} ms", go.budget->seconds * 1000));
  }
  search_ = std::make_unique<Search>(*engine_, std::move(position), std::move(go), options_);
}

Engine& Session::CurrentEngine() {
  if (!engine_ || engine_->options() != options_.engine) {
    FinishSearch();
    engine_.reset();
    engine_ = std::make_unique<Engine>(defaults_, options_.engine);
  }
  return *engine_;
}

std::unique_ptr<Position> Session::CurrentPosition() {
  const Variant& variant = CurrentEngine().variant();
  return position_ ? ParsePosition(Words(*position_), variant)
                   : StartOf(variant, defaults_.flags.seed, 0);
}

}  // namespace alea::uci
