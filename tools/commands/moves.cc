#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/position_flags.h"

namespace alea::cli {
namespace {

struct Line {
  Outcome outcome;
  Fraction chance;
  std::string position;
};

std::vector<Line> OutcomesOf(const Position& position, size_t action) {
  OutcomeList outcomes;
  position.Outcomes(action, outcomes);
  std::vector<Line> lines;
  for (const Branch& branch : outcomes) {
    const std::unique_ptr<Position> next = position.Clone();
    next->Apply(action, branch.outcome);
    lines.push_back({branch.outcome, outcomes.Chance(branch), next->Text()});
  }
  return lines;
}

Json ToJson(const Variant& variant, const Position& position) {
  Json actions = Json::array();
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    Json outcomes = Json::array();
    for (const auto& [outcome, chance, next] : OutcomesOf(position, action)) {
      outcomes.push_back({{"damage", outcome.IsAttack() ? Json(outcome.damage) : Json()},
                          {"probability", chance.ToString()},
                          {"position", next}});
      if (outcome.IsDice()) {
        outcomes.back()["dice"] = position.OutcomeSuffix(outcome).substr(1);
      } else if (outcome.mark != 0) {
        outcomes.back()["mark"] = std::string(1, outcome.mark);
      }
    }
    actions.push_back({{"action", position.ActionText(action)}, {"outcomes", outcomes}});
  }
  const Verdict verdict = position.Judge();
  return {{"game", variant.rules().name},
          {"position", position.Text()},
          {"to_act", verdict.IsOver() ? Json() : Json(Name(position.ToAct()))},
          {"result", ResultJson(verdict.result)},
          {"actions", actions}};
}

void Print(const Position& position) {
  PrintHeading(position);
  if (position.Judge().IsOver()) return;
  PrintText("{} has {} actions\n", Name(position.ToAct()), position.Actions().size());
  std::vector<std::vector<std::string>> rows;
  for (size_t action = 0; action < position.Actions().size(); ++action) {
    for (const auto& [outcome, chance, next] : OutcomesOf(position, action)) {
      rows.push_back({"  " + position.ActionText(action) + position.OutcomeSuffix(outcome),
                      chance.ToString(), next});
    }
  }
  WriteOutput(FormatTable(rows, "lrl"));
}

class MovesCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    positions_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame();
    positions_.ForEach(*variant, common_.seed, [&](std::unique_ptr<Position> position) {
      common_.json ? PrintJson(ToJson(*variant, *position)) : Print(*position);
    });
    return kExitOk;
  }

 private:
  CommonFlags common_;
  PositionFlags positions_;
};

const bool moves_registered =
    Register<MovesCommand>("moves", "Lists the legal actions, with the exact odds of each outcome",
                           "  alea moves --game riisfeldt --after \"e2e4 d7d5\"\n"
                           "  alea setup --count 3 | alea moves --positions - --json");

}  // namespace
}  // namespace alea::cli
