#include <algorithm>
#include <filesystem>
#include <set>

#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"
#include "alea/training/report/rate_models.h"
#include "alea/training/report/report_page.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxRatedModels = 500;

Json ComparisonJson(const Comparison& comparison) {
  Json runs = Json::array();
  for (const RunSummary& run : comparison.runs) {
    Json points = Json::array();
    for (const CurvePoint& point : run.points) {
      points.push_back({{"model", point.model_id},
                        {"steps", point.steps},
                        {"games", point.games},
                        {"cpu_seconds", point.cpu_seconds ? Json(*point.cpu_seconds) : Json()}});
      AddEstimate("elo", point.elo, points.back());
    }
    runs.push_back({{"run", run.name},
                    {"seed", run.seed ? Json(*run.seed) : Json()},
                    {"settings", run.settings},
                    {"points", points}});
  }
  return {{"game", comparison.runs.front().variant->rules().name},
          {"agent", comparison.search},
          {"opponent", comparison.opponent},
          {"games", comparison.games},
          {"runs", runs},
          {"bands", comparison.Bands()},
          {"differences", comparison.Differences()}};
}

class ReportCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("DIR", runs_, "The folders of the runs").Required();
    flags.Add("--out FILE", out_, "The HTML page. It may replace an earlier report").Required();
    flags.Add("--games N", games_, "For each match; a model plays up to three").Range(2, 1e9);
    flags.Add("--checkpoints N", checkpoints_, "The most models to take from a run").Range(2, 100);
    flags.Add("--agent AGENT", agent_, "The search that the models play with");
    flags.Add("--opponent AGENT", opponent_,
              "The agent that is rated 0; by default, plain minimax at depth 2");
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const SearchAgentConfig search = ReadSearchForModels(agent_);
    std::vector<Comparison> comparisons = ReadRuns();
    CheckOut();
    const std::stop_token stop = StopOnSignal();
    Progress progress("report");
    for (Comparison& comparison : comparisons) {
      const Variant& variant = *comparison.runs.front().variant;
      const AgentConfig opponent =
          opponent_ ? AgentConfig::Parse(*opponent_) : TextbookAgent(variant, 2);
      comparison.opponent = LoadAgent(opponent, variant).Title();
      comparison.games = RateModels(
          comparison.runs,
          {search, opponent, games_, common_.seed, common_.threads, ProgramContext(variant)}, stop,
          [&](double done) {
            progress.Update(done, [&] { return Printable(variant.rules().name); });
          });
      progress.Clear();
      if (!stop.stop_requested()) continue;
      Note("Interrupted; no page is written.");
      return kExitFailure;
    }
    CreateFolder(fs::absolute(out_).parent_path());
    WriteFileAtomically(out_, ReportHtml(comparisons));
    Print(comparisons);
    return kExitOk;
  }

 private:
  std::vector<Comparison> ReadRuns() const {
    std::vector<Comparison> comparisons;
    std::set<fs::path> seen;
    size_t models = 0;
    for (const std::string& folder : runs_) {
      RunSummary run = RunSummary::Read(folder, checkpoints_);
      if (!seen.insert(fs::canonical(folder)).second) continue;
      models += run.points.size();
      if (models > kMaxRatedModels) {
        throw InputError("a report rates at most {} models; give fewer runs or --checkpoints",
                         kMaxRatedModels);
      }
      auto same = std::ranges::find(comparisons, run.variant->rules().toml, [](const auto& other) {
        return other.runs.front().variant->rules().toml;
      });
      if (same == comparisons.end()) same = comparisons.insert(same, {.search = agent_});
      same->runs.push_back(std::move(run));
    }
    return comparisons;
  }

  // Before the matches, which take a while.
  void CheckOut() const {
    CheckWritableFolder(fs::absolute(out_).parent_path());
    if (!fs::exists(out_)) return;
    std::string head;
    if (fs::is_regular_file(out_)) File::Open(out_).Read(1 << 14, head);
    if (!fs::is_regular_file(out_) || (!head.empty() && !IsReportHtml(head))) {
      throw InputError("{} is there, and is no report; choose another --out", Quoted(out_));
    }
  }

  void Print(const std::vector<Comparison>& comparisons) const {
    Json json = Json::array();
    std::vector<std::vector<std::string>> rows = {{"run", "game", "games", "last Elo (95%)"}};
    for (const Comparison& comparison : comparisons) {
      json.push_back(ComparisonJson(comparison));
      for (const RunSummary& run : comparison.runs) {
        rows.push_back({Printable(run.name), Printable(run.variant->rules().name),
                        WithCommas(run.points.back().games), FormatElo(run.points.back().elo)});
      }
    }
    if (common_.json) return PrintJson({{"page", out_}, {"comparisons", json}});
    PrintText("{}\nPage: {}\n", FormatTable(rows, "llr"), out_);
  }

  CommonFlags common_;
  std::vector<std::string> runs_;
  std::string out_;
  uint64_t games_ = 100;
  uint64_t checkpoints_ = 8;
  std::string agent_ = "mcts:sims=32";
  std::optional<std::string> opponent_;
};

const bool report_registered = Register<ReportCommand>(
    "report", "Rates the models of runs, and draws their learning curves on one page",
    "  alea report runs/a runs/b --out curves.html\n"
    "  alea report runs/* --agent minimax:nodes=1000 --games 400 --out curves.html");

}  // namespace
}  // namespace alea::cli
