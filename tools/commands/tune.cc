#include <algorithm>
#include <filesystem>

#include "alea/core/games/shipped_nets.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/tune/tuning.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

// Nothing for a hand-written evaluator, or a model on a server.
std::optional<Model> ModelOf(const AgentSpec& agent, const Variant& variant) {
  const SearchAgentConfig* search = agent.config.Search();
  if (search == nullptr || !agent.net || search->RemoteServer()) return std::nullopt;
  if (const auto path = search->ModelPath(variant)) return Model::Load(*path);
  const std::vector<ModelInfo>& shipped = ShippedModelInfos();
  return ShippedModel(std::ranges::find(shipped, agent.model_id, &ModelInfo::id) - shipped.begin());
}

class TuneCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--agent AGENT", agent_,
              "The search, with the budget and the evaluator to fit it to. For best, a match first "
              "chooses the search");
    flags.Add(
        "--vary KEY=LOW..HIGH", vary_,
        "A constant to fit, or KEY alone for its usual range; may be repeated. The default is "
        "all of them");
    flags.Add("--games N", games_, "How many to search with").Range(2, 1e9);
    flags
        .Add("--match-games N", match_games_,
             "How many fresh ones confirm the answer; the default is a third of --games")
        .Range(2, 1e9);
    flags.Add(
        "--out DIR", out_,
        "Keeps the progress here and goes on from it, and writes the model with its constants");
    referee_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    const std::shared_ptr<const Variant> variant = common_.LoadGame({agent_});
    const AgentSpec agent = LoadAgent(agent_, *variant);
    const std::optional<Model> model = out_.empty() ? std::nullopt : ModelOf(agent, *variant);
    const std::unique_ptr<AgentSpec> referee = referee_.Load(*variant, {&agent});
    Progress progress("tune");
    const std::optional<Tuned> tuned =
        Tune({*variant, agent, vary_, games_,
              static_cast<uint64_t>(match_games_.value_or((games_ + 2) / 3)), common_.seed,
              common_.threads, referee.get(), out_},
             StopOnSignal(), [&](std::string_view stage, double done) {
               progress.Update(done, [&] { return std::string(stage); });
             });
    progress.Clear();
    if (!tuned) {
      NoteInterruption(out_);
      return kExitFailure;
    }
    WarnOfRepeats(tuned->confirmation);
    if (model) {
      model_file_ = (std::filesystem::path(out_) / "model.safetensors").string();
      WriteFileAtomically(model_file_, WithTuning(*model, *tuned).Serialize());
    }
    common_.json ? PrintJson(ToJson(*variant, agent, *tuned)) : Print(*variant, agent, *tuned);
    return kExitOk;
  }

 private:
  Json ToJson(const Variant& variant, const AgentSpec& agent, const Tuned& tuned) const {
    Json json = {{"game", variant.rules().name},
                 {"agent", tuned.Winner().Text()},
                 {"start", tuned.before.Text()},
                 {"evaluator", TextOrNull(agent.evaluator)},
                 {"games", games_ + games_ % 2},
                 {"choice", tuned.choice ? ScoreJson(*tuned.choice) : Json()},
                 {"confirmation", ScoreJson(tuned.confirmation)},
                 {"confirmed", tuned.IsConfirmed()},
                 {"model", TextOrNull(model_file_)}};
    for (const auto& [range, before, after] : tuned.changes) {
      json["constants"][range.key] = {{"low", Rounded(range.low)},
                                      {"high", Rounded(range.high)},
                                      {"start", before},
                                      {"value", after}};
    }
    return json;
  }

  void Print(const Variant& variant, const AgentSpec& agent, const Tuned& tuned) const {
    PrintText("{} in {}\n", Printable(agent.Title()), Printable(variant.rules().name));
    const auto elo = [](const MatchScore& score) {
      return fmt::format("{} Elo over {} games", FormatElo(EloOf(score.luck.adjusted)),
                         score.games());
    };
    if (tuned.choice) PrintText("mcts against minimax: {}\n", elo(*tuned.choice));
    std::vector<std::vector<std::string>> rows = {{"constant", "range", "start", "found"}};
    for (const auto& [range, before, after] : tuned.changes) {
      rows.push_back({range.key, fmt::format("{:.3g} to {:.3g}", range.low, range.high),
                      fmt::format("{:.3g}", before), fmt::format("{:.3g}", after)});
    }
    const char* verdict = tuned.IsConfirmed() ? "They are better"
                          : &tuned.Winner() == &tuned.after
                              ? "They may be no better; a new tuning with more --games would tell"
                              : "They did not win, so the agent keeps its own";
    PrintText("\n{}\nAgainst the start, on fresh games: {}. {}.\nAgent: {}\n", FormatTable(rows),
              elo(tuned.confirmation), verdict, Printable(tuned.Winner().Text()));
    if (!model_file_.empty()) PrintText("Model: {}\n", model_file_);
  }

  CommonFlags common_;
  RefereeFlag referee_;
  std::string agent_ = "best:ms=1";
  std::vector<std::string> vary_;
  uint64_t games_ = 2000;
  std::optional<int64_t> match_games_;
  std::string out_;
  std::string model_file_;
};

const bool tune_registered = Register<TuneCommand>(
    "tune", "Fits a search's constants to a game and a budget",
    "  alea tune --agent mcts:sims=200 --vary exploration=0..2 --vary scale=1..8\n"
    "  alea tune --agent best:ms=2,eval=runs/a --games 6000 --out runs/a-tuned");

}  // namespace
}  // namespace alea::cli
