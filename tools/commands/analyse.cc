#include <span>
#include <utility>

#include <fmt/ranges.h>

#include "alea/core/game/outcome_text.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/stopwatch.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/analysis.h"
#include "alea/selfplay/review/appraiser.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/position_flags.h"

namespace alea::cli {
namespace {

Json AttackJson(const Position& position, const Appraisal& attack, bool has_attacks) {
  Json json = {{"action", position.ActionText(attack.action)},
               {"white_value", Rounded(attack.white_value)}};
  OutcomeList outcomes;
  position.Outcomes(attack.action, outcomes);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    json["outcomes"].push_back(
        {{"step", FormatStep(position, {attack.action, outcomes[i].outcome})},
         {"description", DescribeOutcome(position, outcomes[i].outcome, has_attacks)},
         {"odds", outcomes.Chance(outcomes[i]).ToString()},
         {"probability", outcomes.Chance(outcomes[i]).ToDouble()},
         {"white_value", Rounded(attack.outcome_white_values[i])}});
  }
  return json;
}

void PrintAttacks(const Json& attacks) {
  std::vector<std::vector<std::string>> rows = {{"  attack", "outcome", "odds", "value"}};
  for (const Json& attack : attacks) {
    std::string name = "  " + attack["action"].get<std::string>();
    for (const Json& outcome : attack["outcomes"]) {
      rows.push_back({std::exchange(name, ""), outcome["description"], outcome["odds"],
                      fmt::format("{:+.3f}", outcome["white_value"].get<double>())});
    }
  }
  if (rows.size() > 1) WriteOutput(FormatTable(rows, "llr"));
}

Json ToJson(const Position& position, const AgentSpec& agent, const Decision& decision,
            std::span<const Line> lines, double seconds) {
  Json actions = Json::array();
  for (const size_t action : Ranking(decision)) {
    const ActionReport& report = decision.reports[action];
    actions.push_back(
        {{"action", position.ActionText(action)},
         {"white_value", report.has_value ? Json(Rounded(report.white_value)) : Json()},
         {"policy", Rounded(report.policy)},
         {"visits", report.visits}});
  }
  Json variations = Json::array();
  for (const Line& line : lines) {
    variations.push_back({{"white_value", Rounded(line.white_value)},
                          {"plies_to_end", line.plies_to_end},
                          {"actions", StepsOf(position, line)}});
  }
  const Verdict verdict = position.Judge();
  return {{"position", position.Text()},
          {"result", ResultJson(verdict.result)},
          {"best", verdict.IsOver() ? Json() : Json(position.ActionText(decision.action))},
          {"white_value", Rounded(decision.white_value)},
          {"white_winning_chance", Rounded(WinningChance(decision.white_value))},
          {"depth", decision.depth},
          {"nodes", decision.nodes},
          {"seconds", seconds},
          {"cut_short", decision.cut_short},
          {"search", TextOrNull(agent.search)},
          {"evaluator", TextOrNull(agent.evaluator)},
          {"actions", actions},
          {"lines", variations}};
}

void Print(const Position& position, const AgentSpec& agent, const Decision& decision,
           std::span<const Line> lines, double seconds, bool of_battle) {
  constexpr size_t kMostRows = 9;
  PrintHeading(position);
  if (position.Judge().IsOver()) return;
  PrintText("best {}, value for White {:+.3f}, {} nodes in {:.3f} s\n",
            position.ActionText(decision.action), decision.white_value,
            WithCommas(static_cast<long long>(decision.nodes)), seconds);
  if (decision.searched) {
    PrintText("White's winning chance{} {}, with a draw as half\n",
              !of_battle        ? ""
              : agent.whole_run ? " in the battles to come"
                                : " in this battle",
              Percent(WinningChance(decision.white_value)));
  }
  if (!agent.evaluator.empty()) PrintText("evaluated by {}\n", Printable(agent.evaluator));
  if (decision.cut_short) PrintText("cut short by a full tree; memory_mb gives it more room\n");
  for (const Line& line : lines) {
    PrintText("  {:+.3f}  {}\n", line.white_value, fmt::join(StepsOf(position, line), " "));
  }
  std::vector<std::vector<std::string>> rows = {{"  action", "value", "policy", "visits"}};
  for (const size_t action : Ranking(decision)) {
    const ActionReport& report = decision.reports[action];
    if (report.visits == 0 || rows.size() == kMostRows) continue;
    rows.push_back({"  " + position.ActionText(action), fmt::format("{:+.3f}", report.white_value),
                    Percent(report.policy), WithCommas(report.visits)});
  }
  if (rows.size() > 2) WriteOutput(FormatTable(rows));
}

class AnalyseCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--agent AGENT", agent_, "Who searches, as KIND[:key=value,...]; see docs/agents.md");
    flags.Add("--lines N", request_.lines, "How many principal variations to show").Range(1, 1000);
    flags.Add("--no-attacks", no_attacks_,
              "Saves the time that valuing each attack's outcomes takes");
    positions_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame({agent_});
    const AgentSpec spec = LoadAgent(agent_, *variant);
    SoloAgent agent(WithRequest(spec, request_));
    request_.on_lines = [this](const Decision& /*decision*/, std::span<const Line> latest) {
      lines_.assign(latest.begin(), latest.end());
    };
    std::optional<Appraiser> appraiser;
    if (spec.config.Search() != nullptr && !no_attacks_)
      appraiser.emplace(spec, common_.seed, std::stop_token());
    const bool has_attacks = variant->HasAttacks();
    const auto analyse = [&](std::unique_ptr<Position> position) {
      const Verdict verdict = position->Judge();
      Decision decision{.white_value = WhiteValue(verdict.result)};
      Rng rng = Rng::For(common_.seed, 0, Stream::kWhiteSearch);
      lines_.clear();
      const Stopwatch stopwatch;
      if (!verdict.IsOver()) agent.Decide({*position, rng, {}}, decision);
      const double seconds = stopwatch.Seconds();
      Json attacks = Json::array();
      for (const Appraisal& attack :
           appraiser ? appraiser->Attacks(*position) : std::vector<Appraisal>()) {
        attacks.push_back(AttackJson(*position, attack, has_attacks));
      }
      if (common_.json) {
        Json json = ToJson(*position, spec, decision, lines_, seconds);
        json["attacks"] = attacks;
        return PrintJson(json);
      }
      Print(*position, spec, decision, lines_, seconds, variant->As<RunView>() != nullptr);
      PrintAttacks(attacks);
    };
    positions_.ForEach(*variant, common_.seed, analyse, [&](const Position& start) {
      agent.NewGame();
      agent.Recall(start, positions_.after);
    });
    return kExitOk;
  }

 private:
  CommonFlags common_;
  PositionFlags positions_;
  Request request_;
  std::vector<Line> lines_;
  bool no_attacks_ = false;
  std::string agent_ = "best:ms=1000";
};

const bool analyse_registered = Register<AnalyseCommand>(
    "analyse", "Searches positions for the best action and its value",
    "  alea analyse --game riisfeldt --after \"e2e4 d7d5\" --agent minimax:depth=5\n"
    "  alea analyse --agent mcts:sims=10000,eval=runs/a --positions starts.fen --json");

}  // namespace
}  // namespace alea::cli
