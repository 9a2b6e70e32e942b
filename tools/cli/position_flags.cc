#include "alea/tools/cli/position_flags.h"

#include <utility>

#include "alea/core/game/steps.h"
#include "alea/core/util/error.h"
#include "alea/core/util/lines.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {

void PositionFlags::Declare(Flags& flags) {
  flags.Add("--position P", position, "A position as text; the default is the start for --seed");
  flags.Add("--positions FILE", file, "A file with a position on each line; - is standard input")
      .Excludes("--position");
  flags.Add("--after ACTIONS", after, "Plays these first, as in \"e2e4 d7d5 e4d5:0\"");
}

void PositionFlags::ForEach(const Variant& variant, uint64_t seed,
                            const std::function<void(std::unique_ptr<Position>)>& visit,
                            const std::function<void(const Position&)>& begin) const {
  const auto play_and_visit = [&](std::unique_ptr<Position> start) {
    if (begin) begin(*start);
    PlaySteps(*start, after);
    visit(std::move(start));
    // A program that feeds us positions through a pipe waits for each answer.
    FlushOutput();
  };
  if (!file && position != "-") {
    return play_and_visit(position ? variant.Parse(*position) : StartOf(variant, seed, 0));
  }
  bool found = false;
  ForEachLine(file.value_or("-"), [&](std::string_view line) {
    found = true;
    play_and_visit(variant.Parse(line));
  });
  if (!found) throw InputError("{} holds no position", Quoted(file.value_or("standard input")));
}

void PrintHeading(const Position& position) {
  PrintText("{}\n", position.Text());
  if (const Verdict verdict = position.Judge(); verdict.IsOver()) {
    PrintText("The game is over: {} ({})\n", Name(verdict.result), verdict.reason);
  }
}

}  // namespace alea::cli
