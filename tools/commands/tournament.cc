#include <filesystem>

#include "alea/core/eval/model.h"
#include "alea/core/eval/model_list.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/selfplay/match/ratings.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxPlayers = 200;

struct Entrant {
  AgentSpec spec;
  // Set for a checkpoint of a run.
  std::optional<ModelInfo> checkpoint;
};

class TournamentCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("AGENTS", agents_, "The players. The first is rated 0");
    flags.Add("--games N", games_, "For each pairing, rounded up to whole pairs").Range(1, 1e9);
    flags.Add("--gauntlet", gauntlet_,
              "The first agent meets each other one; with --run, every agent meets each model");
    flags.Add("--run DIR", run_, "Adds a run's models as players, which gives its learning curve");
    flags.Add("--checkpoints N", checkpoints_, "The most models to take from the run")
        .Range(2, 100);
    flags.Add("--agent AGENT", run_agent_, "The search that the run's models play with");
    flags.Add("--out DIR", out_, "Keeps the games here, and goes on from those already there");
    referee_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    Enter();
    const std::vector<std::pair<size_t, size_t>> schedule = Schedule();
    const std::stop_token stop = StopOnSignal();
    Progress progress("tournament");
    std::vector<Pairing> pairings;
    Json matches = Json::array();
    for (const auto& [first, second] : schedule) {
      const MatchScore score = Meet(first, second, stop, [&](const MatchScore& now) {
        progress.Update((pairings.size() + static_cast<double>(now.games()) / games_) /
                            static_cast<double>(schedule.size()),
                        [&] { return fmt::format("match {}", pairings.size() + 1); });
      });
      progress.Clear();
      if (score.interrupted) {
        NoteInterruption(out_);
        return kExitFailure;
      }
      WarnOfRepeats(score);
      pairings.push_back({first, second, static_cast<double>(score.games()), score.luck.adjusted});
      matches.push_back({{"first", first}, {"second", second}});
      matches.back().update(ScoreJson(score));
    }
    Json engines = Json::array();
    for (const Entrant& entrant : entrants_) ReportEngine(entrant.spec, engines);
    Report(pairings, matches, engines);
    return kExitOk;
  }

 private:
  void Enter() {
    std::vector<std::string> specs = agents_;
    std::vector<fs::path> models;
    if (run_) models = SpreadModelsIn(*run_, checkpoints_);
    SearchAgentConfig player = ReadSearchForModels(run_agent_);
    for (const fs::path& model : models) {
      player.eval = model.string();
      specs.push_back(player.Text());
    }
    if (specs.size() < 2 || specs.size() > kMaxPlayers) {
      throw InputError("a tournament needs 2 to {} players, not {}; name agents, or give --run",
                       kMaxPlayers, specs.size());
    }
    variant_ = common_.LoadGame(specs);
    for (const std::string& spec : specs) entrants_.push_back({LoadAgent(spec, *variant_)});
    for (size_t i = 0; i < models.size(); ++i) {
      entrants_[agents_.size() + i].checkpoint = Model::Load(models[i]).info;
    }
  }

  std::vector<std::pair<size_t, size_t>> Schedule() const {
    const size_t hosts = run_ && !agents_.empty() ? agents_.size() : 1;
    std::vector<std::pair<size_t, size_t>> schedule;
    for (size_t second = 1; second < entrants_.size(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        if (!gauntlet_ || (first < hosts && second >= hosts)) schedule.emplace_back(first, second);
      }
    }
    return schedule;
  }

  // A pairing's seed and folder depend only on its players' places, so more can be added later.
  MatchScore Meet(size_t first, size_t second, const std::stop_token& stop,
                  const std::function<void(const MatchScore&)>& progress) const {
    const AgentSpec& a = entrants_[first].spec;
    const AgentSpec& b = entrants_[second].spec;
    // The later of two checkpoints is the better judge.
    const std::unique_ptr<AgentSpec> referee = referee_.Load(*variant_, {&b, &a});
    const uint64_t seed = Mix(Mix(common_.seed) + first * kMaxPlayers + second);
    const fs::path folder =
        out_.empty() ? fs::path() : fs::path(out_) / fmt::format("{}-against-{}", first, second);
    return PlayMatch({*variant_, a, b, games_, seed, common_.threads, referee.get(), folder}, stop,
                     progress);
  }

  void Report(const std::vector<Pairing>& pairings, const Json& matches,
              const Json& engines) const {
    const std::vector<Estimate> ratings = FitRatings(pairings, entrants_.size());
    std::vector<Cluster> totals(entrants_.size());
    double games = 0;
    for (const auto& [first, second, count, score] : pairings) {
      totals[first] = {totals[first].points + count * score.value, totals[first].games + count};
      totals[second] = {totals[second].points + count * (1 - score.value),
                        totals[second].games + count};
      games += count;
    }
    Json players = Json::array();
    std::vector<std::vector<std::string>> rows = {{"player", "games", "score", "Elo (95%)"}};
    for (size_t i = 0; i < entrants_.size(); ++i) {
      const auto& [spec, checkpoint] = entrants_[i];
      const double score = totals[i].points / totals[i].games;
      Json player = {{"agent", spec.text},
                     {"evaluator", TextOrNull(spec.evaluator)},
                     {"games", std::llround(totals[i].games)},
                     {"score", Rounded(score)}};
      AddEstimate("elo", ratings[i], player);
      std::string name = Printable(spec.Title());
      if (checkpoint) {
        player["checkpoint"] = {
            {"model", checkpoint->id}, {"steps", checkpoint->steps}, {"games", checkpoint->games}};
        name = fmt::format("step {}, after {} games", WithCommas(checkpoint->steps),
                           WithCommas(checkpoint->games));
      }
      players.push_back(std::move(player));
      rows.push_back({name, WithCommas(std::llround(totals[i].games)), Percent(score),
                      i == 0 ? "0" : FormatElo(ratings[i])});
    }
    if (common_.json) {
      return PrintJson({{"game", variant_->rules().name},
                        {"games", std::llround(games)},
                        {"players", players},
                        {"matches", matches},
                        {"engines", engines}});
    }
    PrintText("{} games of {}\n\n{}", WithCommas(std::llround(games)),
              Printable(variant_->rules().name), FormatTable(rows));
  }

  CommonFlags common_;
  RefereeFlag referee_;
  std::vector<std::string> agents_;
  uint64_t games_ = 100;
  bool gauntlet_ = false;
  std::optional<std::string> run_;
  uint64_t checkpoints_ = 6;
  std::string run_agent_ = "mcts:sims=200";
  std::string out_;

  std::shared_ptr<const Variant> variant_;
  std::vector<Entrant> entrants_;
};

const bool tournament_registered = Register<TournamentCommand>(
    "tournament", "Rates several agents, or the checkpoints of a run",
    "  alea tournament random minimax:depth=1 minimax:depth=2 mcts:sims=400\n"
    "  alea tournament minimax:depth=2 --run runs/a --gauntlet");

}  // namespace
}  // namespace alea::cli
