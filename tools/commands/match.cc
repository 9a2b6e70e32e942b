#include "alea/selfplay/match/match.h"

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/engine_log.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

constexpr int64_t kDefaultGames = 100;
constexpr int64_t kDefaultSprtGames = 1'000'000;

std::string_view NameOf(Sprt::Hypothesis hypothesis) {
  return hypothesis == Sprt::Hypothesis::kH0 ? "H0" : "H1";
}

Json SprtJson(const Sprt& sprt) {
  return {{"elo0", sprt.plan().elo0},
          {"elo1", sprt.plan().elo1},
          {"alpha", sprt.plan().alpha},
          {"beta", sprt.plan().beta},
          {"llr", Rounded(sprt.Llr())},
          {"llr_lower_bound", Rounded(sprt.LowerBound())},
          {"llr_upper_bound", Rounded(sprt.UpperBound())},
          {"accepted", sprt.Accepted() ? Json(NameOf(*sprt.Accepted())) : Json()}};
}

std::string FormatSprt(const Sprt& sprt) {
  std::string answer = "no answer yet";
  if (const auto accepted = sprt.Accepted()) {
    const bool is_h0 = accepted == Sprt::Hypothesis::kH0;
    answer = fmt::format("{} accepted, {:+} Elo rather than {:+}", NameOf(*accepted),
                         is_h0 ? sprt.plan().elo0 : sprt.plan().elo1,
                         is_h0 ? sprt.plan().elo1 : sprt.plan().elo0);
  }
  return fmt::format("LLR {:.2f} ({:.2f} to {:.2f}): {}", sprt.Llr(), sprt.LowerBound(),
                     sprt.UpperBound(), answer);
}

class MatchCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("A", first_, "The agent whose score is reported; see docs/agents.md").Required();
    flags.Add("B", second_, "Its opponent").Required();
    flags
        .Add("--games N", games_,
             "How many, rounded up to whole pairs. The default is 100, or with --sprt a million")
        .Range(1, 1e12);
    flags.Add("--sprt ELO0,ELO1", sprt_, "Stops once it is known which of the two A's lead is");
    flags.Add("--alpha P", plan_.alpha, "The SPRT's chance of accepting ELO1 when ELO0 holds")
        .Range(1e-6, 0.4);
    flags.Add("--beta P", plan_.beta, "Its chance of the opposite error").Range(1e-6, 0.4);
    flags.Add("--out DIR", out_, "Keeps the games here, and goes on from those already there");
    referee_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    const std::optional<Sprt> sprt = ReadSprt();
    const std::shared_ptr<const Variant> variant = common_.LoadGame({first_, second_});
    const AgentSpec first = LoadAgent(first_, *variant);
    const AgentSpec second = LoadAgent(second_, *variant);
    const std::unique_ptr<AgentSpec> referee = referee_.Load(*variant, {&first, &second});
    const uint64_t games = games_.value_or(sprt ? kDefaultSprtGames : kDefaultGames);
    Progress progress("match");
    const MatchScore score = PlayMatch(
        {*variant, first, second, games, common_.seed, common_.threads, referee.get(), out_, sprt},
        StopOnSignal(), [&](const MatchScore& now) {
          progress.Update(sprt ? -1 : static_cast<double>(now.games()) / games, [&] {
            return fmt::format("{} games, score {}{}", now.games(), Percent(now.score),
                               sprt ? ", " + FormatSprt(*now.sprt) : "");
          });
        });
    progress.Clear();
    if (score.interrupted) NoteInterruption(out_);
    WarnOfRepeats(score);

    Json json = {{"game", variant->rules().name},
                 {"agent", first_},
                 {"opponent", second_},
                 {"evaluator", TextOrNull(first.evaluator)},
                 {"opponent_evaluator", TextOrNull(second.evaluator)}};
    json.update(ScoreJson(score));
    json["adjusted"]["referee"] = referee ? Json(referee->text) : Json();
    json["adjusted"]["referee_evaluator"] = TextOrNull(referee ? referee->evaluator : "");
    json["sprt"] = sprt ? SprtJson(*score.sprt) : Json();
    json["engines"] = Json::array();
    for (const AgentSpec* agent : {&first, &second}) ReportEngine(*agent, json["engines"]);
    json["interrupted"] = score.interrupted;
    common_.json ? PrintJson(json) : Print(*variant, first, second, score);
    return score.interrupted ? kExitFailure : kExitOk;
  }

 private:
  std::optional<Sprt> ReadSprt() {
    if (!sprt_) return std::nullopt;
    const std::vector<std::string_view> parts = Split(*sprt_, ',');
    const auto elo0 = ParseNumber<double>(Trim(parts.front()));
    const auto elo1 = ParseNumber<double>(Trim(parts.back()));
    if (parts.size() != 2 || !elo0 || !elo1) {
      throw InputError("--sprt takes ELO0,ELO1, such as 0,10, not {}", Quoted(*sprt_));
    }
    plan_.elo0 = *elo0;
    plan_.elo1 = *elo1;
    return Sprt(plan_);
  }

  static void Print(const Variant& variant, const AgentSpec& first, const AgentSpec& second,
                    const MatchScore& score) {
    PrintText("{} against {}, in {}\n", Printable(first.Title()), Printable(second.Title()),
              Printable(variant.rules().name));
    for (const AgentSpec* agent : {&first, &second}) {
      if (!agent->engine_log) continue;
      const EngineLog& log = *agent->engine_log;
      if (log.FallbackShare() == 0) continue;
      PrintText("{} of the moves for {} were made by {}\n", Percent(log.FallbackShare()),
                Printable(agent->text), Printable(log.fallback));
    }
    PrintText("{} games: {} won, {} drawn, {} lost\n\n", score.games(), score.wins, score.draws,
              score.losses);
    const Adjustment& luck = score.luck;
    std::vector<std::vector<std::string>> rows = {
        {"", "score (95%)", "Elo (95%)"},
        {"raw", FormatShare(luck.raw), FormatElo(EloOf(luck.raw))},
        {"less luck", FormatShare(luck.adjusted), FormatElo(EloOf(luck.adjusted))}};
    PrintText("{}\nThe raw score has {:.2f} times the variance.\n", FormatTable(rows),
              luck.variance_ratio);
    if (score.sprt) PrintText("{}\n", FormatSprt(*score.sprt));
  }

  CommonFlags common_;
  RefereeFlag referee_;
  std::string first_;
  std::string second_;
  std::optional<int64_t> games_;
  std::optional<std::string> sprt_;
  Sprt::Plan plan_;
  std::string out_;
};

const bool match_registered = Register<MatchCommand>(
    "match", "Scores one agent against another, with the luck taken out",
    "  alea match mcts:sims=200,eval=runs/a minimax:depth=3,plain=true,eval=material --games 400\n"
    "  alea match mcts:eval=runs/b mcts:eval=runs/a --sprt 0,10 --out runs/b-against-a\n"
    "  alea match mcts:eval=runs/a uci:cmd=stockfish,nodes=10000");

}  // namespace
}  // namespace alea::cli
