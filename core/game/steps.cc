#include "alea/core/game/steps.h"

#include <algorithm>
#include <span>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

constexpr size_t kExamples = 8;

[[noreturn]] void RefuseAction(const Position& position, std::string_view text) {
  if (const Verdict verdict = position.Judge(); verdict.IsOver()) {
    throw InputError("cannot play {}: the game is over ({})", Quoted(text), verdict.reason);
  }
  std::vector<std::string> legal(position.Actions().size());
  for (size_t i = 0; i < legal.size(); ++i) legal[i] = position.ActionText(i);
  const std::vector<std::string_view> names(legal.begin(), legal.end());
  const std::optional<std::string_view> intended = Intended(text, names);
  const auto some = std::span(names).first(std::min(names.size(), kExamples));
  throw InputError("{} is not a legal action in {}; {}", Quoted(text), position.Text(),
                   intended ? fmt::format("the nearest is '{}'", *intended)
                            : fmt::format("legal are {}{}", fmt::join(some, ", "),
                                          some.size() < names.size() ? " and others" : ""));
}

}  // namespace

std::string FormatStep(const Position& position, Step step) {
  return position.ActionText(step.action) + position.OutcomeSuffix(step.outcome);
}

Step ParseStep(const Position& position, std::string_view text) {
  // An action's own text may have a colon, but no digit after it.
  const size_t colon = text.rfind(':');
  const bool has_suffix =
      colon != std::string_view::npos && (text.find_first_of("0123456789", colon) == colon + 1 ||
                                          position.FindAction(text.substr(0, colon)));
  const std::string_view suffix = has_suffix ? text.substr(colon) : "";
  const std::string_view name = text.substr(0, text.size() - suffix.size());
  const std::optional<size_t> action = position.FindAction(name);
  if (!action) RefuseAction(position, name);

  OutcomeList outcomes;
  position.Outcomes(*action, outcomes);
  std::vector<std::string> choices;
  for (const Branch& branch : outcomes) {
    const std::string own = position.OutcomeSuffix(branch.outcome);
    // Dice have no order.
    const bool named = branch.outcome.IsDice() && own.size() == suffix.size()
                           ? std::ranges::is_permutation(Lower(own), Lower(suffix))
                           : own == suffix;
    if (has_suffix ? named : outcomes.size() == 1) return {*action, branch.outcome};
    if (choices.size() < kNarrowOutcomes) choices.push_back(std::string(name) + own);
  }
  if (choices.size() < outcomes.size()) choices.emplace_back("the like");
  throw InputError("{} {}; write {}", Quoted(text),
                   has_suffix ? "is not a possible outcome" : "needs its outcome",
                   fmt::join(choices, " or "));
}

void PlaySteps(Position& position, std::string_view steps) {
  for (const std::string_view word : Words(steps)) {
    const Step step = ParseStep(position, word);
    position.Apply(step.action, step.outcome);
  }
}

}  // namespace alea
