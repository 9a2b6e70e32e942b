#include "alea/selfplay/study/study.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "alea/core/game/run_view.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/study/plot.h"
#include "alea/selfplay/study/report.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/fresh_folder.h"
#include "alea/tools/cli/match_report.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/progress.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/cli/sweeps.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kDefaultGames = 1000;
// A run is many battles.
constexpr int64_t kDefaultRuns = 200;
constexpr const char* kPageFile = "study.html";
constexpr std::array kReportFiles = {"study.json", "study.csv", "chance.svg", kPageFile};

// A variant with its agents.
struct Subject {
  std::string name;
  std::shared_ptr<const Variant> variant;
  AgentSpec white;
  AgentSpec black;
  std::unique_ptr<AgentSpec> doubled;
  std::unique_ptr<AgentSpec> referee;
};

// A net fits only some rules, so by default a sweep may change the evaluator along with its key.
void WarnOfUnlikeEvaluators(const std::vector<Subject>& subjects) {
  const auto lacks_net = [](const Subject& subject) { return subject.white.model_id.empty(); };
  const auto without = std::ranges::find_if(subjects, lacks_net);
  const auto with = std::ranges::find_if_not(subjects, lacks_net);
  if (with == subjects.end() || without == subjects.end()) return;
  Note(fmt::format(
      "warning: a net plays {}, and {} plays {}; to compare like with like, give --agent an eval",
      Quoted(with->name), without->white.evaluator, Quoted(without->name)));
}

Json ToJson(const Findings& findings, const Subject& studied) {
  Json figures = Json::object();
  for (const auto& [topic, subject, estimate, games] : findings.figures) {
    Json& entry = figures[std::string(InfoOf(topic).name)];
    Json& figure = subject.empty() ? entry : entry[subject];
    figure = {{"value", Rounded(estimate.value)},
              {"low", Rounded(estimate.low)},
              {"high", Rounded(estimate.high)},
              {"games", games}};
  }
  return {{"name", findings.name},
          {"rules", studied.variant->rules().toml},
          {"white", studied.white.text},
          {"black", studied.black.text},
          {"referee", studied.referee ? Json(studied.referee->text) : Json()},
          {"white_evaluator", TextOrNull(studied.white.evaluator)},
          {"black_evaluator", TextOrNull(studied.black.evaluator)},
          {"referee_evaluator", TextOrNull(studied.referee ? studied.referee->evaluator : "")},
          {"games", findings.games},
          {"figures", figures},
          {"notes", findings.notes}};
}

// All of the files or none, since any one of them marks the study as finished.
void WriteReport(const fs::path& folder,
                 const std::array<std::string, kReportFiles.size()>& contents) try {
  for (size_t i = 0; i < contents.size(); ++i) {
    WriteFileAtomically(folder / kReportFiles[i], contents[i]);
  }
} catch (const Error&) {
  std::error_code ignored;
  for (const char* file : kReportFiles) fs::remove(folder / file, ignored);
  throw;
}

void PrintSummary(const std::vector<Findings>& all) {
  constexpr std::array kColumns = {Topic::kWhiteScore, Topic::kDraws, Topic::kSetupShare,
                                   Topic::kDiceShare, Topic::kDoublingElo};
  for (const Findings& findings : all) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [topic, subject, estimate, games] : findings.figures) {
      if (std::ranges::count(kColumns, topic) == 0 && topic != Topic::kSurvival) continue;
      const TopicInfo& info = InfoOf(topic);
      rows.push_back({fmt::format("  {}{}{}", info.title, subject.empty() ? "" : ", ", subject),
                      FormatEstimate(estimate, info.unit)});
    }
    PrintText("{}, {} games of {} against {}\n{}", Printable(findings.name),
              WithCommas(findings.games), Printable(findings.white), Printable(findings.black),
              FormatTable(rows, "l"));
    for (const std::string& note : findings.notes) PrintText("  {}\n", note);
    PrintText("\n");
  }
}

class StudyCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--game GAME", games_, "As for other commands; may be repeated, to compare games");
    flags.Add("--set KEY=VALUE", common_.overrides, "Overrides one key in every game");
    flags.Add("--sweep KEY=a,b,c", sweeps_, "Studies each game with each value; may be repeated");
    flags.Add("--agent AGENT", agent_, "Plays both sides, or the hero of a dungeon");
    flags.Add("--black AGENT", black_, "Plays Black, in place of --agent or the game's own");
    flags
        .Add("--games N", count_,
             "For each variant; other parts add 60%. The default is 1000, or 200 dungeon runs")
        .Range(kMinStudyGames, 1e6);
    flags.Add("--out DIR", out_,
              "Gets the page, the figures and the games, and goes on from games already there. "
              "The default is a new folder under runs/");
    referee_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const std::vector<Subject> subjects = LoadSubjects();
    const fs::path folder = out_ ? fs::path(*out_) : FreshFolder("runs/study");
    for (const char* file : kReportFiles) {
      if (std::error_code error; !fs::exists(folder / file, error)) continue;
      throw InputError("{} holds a finished study ({}); choose another --out, or remove its files",
                       Quoted(folder.string()), file);
    }
    WarnOfUnlikeEvaluators(subjects);
    std::vector<Findings> all;
    Json json = {{"seed", common_.seed}, {"variants", Json::array()}, {"engines", Json::array()}};
    for (const Subject& subject : subjects) {
      std::optional<Findings> findings = StudyOne(subject, folder, all.size(), subjects.size());
      progress_.Clear();
      if (!findings) {
        NoteInterruption(folder.string());
        return kExitFailure;
      }
      findings->name = subject.name;
      json["variants"].push_back(ToJson(*findings, subject));
      ReportEngine(subject.white, json["engines"]);
      ReportEngine(subject.black, json["engines"]);
      all.push_back(*std::move(findings));
    }
    WriteReport(folder,
                {JsonLine(json), StudyCsv(all), ChanceSvg(all), StudyHtml(all, common_.seed)});
    json["page"] = (folder / kPageFile).string();
    if (common_.json) {
      PrintJson(json);
    } else {
      PrintSummary(all);
      PrintText("The rest is in {}\n", (folder / kPageFile).string());
    }
    return kExitOk;
  }

 private:
  // Loads everything at once, so that a mistake in the last variant wastes no time.
  std::vector<Subject> LoadSubjects() const {
    std::vector<std::optional<std::string>> games(games_.begin(), games_.end());
    if (games.empty()) games.emplace_back();
    const std::vector<std::vector<std::string>> combinations = Combinations(sweeps_, games.size());
    std::vector<Subject> subjects;
    for (const std::optional<std::string>& game : games) {
      for (const std::vector<std::string>& swept : combinations) {
        RefuseKeysGivenTwice(swept, common_.overrides);
        CommonFlags rules = {game, common_.overrides};
        rules.overrides.insert(rules.overrides.end(), swept.begin(), swept.end());
        Subject subject = WithAgents(rules.LoadGame({agent_}));
        for (const std::string& pair : swept) {
          // These two show in a built-in game's name already.
          const bool is_half = pair.starts_with("setup.name=") || pair.starts_with("combat.name=");
          if (is_half && IsBuiltInGame(subject.variant->rules().name)) continue;
          subject.name += ' ' + AsUtf8(pair);
        }
        if (std::ranges::count(subjects, subject.name, &Subject::name) > 0) {
          subject.name += fmt::format(" #{}", subjects.size() + 1);
        }
        subjects.push_back(std::move(subject));
      }
    }
    return subjects;
  }

  Subject WithAgents(const std::shared_ptr<const Variant>& variant) const {
    const std::string own(variant->DefaultAgent(Player::kBlack));
    const std::string black = black_.value_or(own.empty() ? agent_ : own);
    Subject subject = {variant->rules().name, variant, LoadAgent(agent_, *variant),
                       LoadAgent(black, *variant)};
    if (const auto doubled = subject.white.config.options().WithScaledBudget(2)) {
      subject.doubled = std::make_unique<AgentSpec>(LoadAgent(*doubled, *variant));
    }
    subject.referee = referee_.Load(*variant, {&subject.white, &subject.black});
    return subject;
  }

  std::optional<Findings> StudyOne(const Subject& subject, const fs::path& folder, size_t place,
                                   size_t places) {
    const bool is_run = subject.variant->As<RunView>() != nullptr;
    const uint64_t games = count_.value_or(is_run ? kDefaultRuns : kDefaultGames);
    return RunStudy({*subject.variant, subject.white, subject.black, subject.doubled.get(),
                     subject.referee.get(), games, common_.seed, common_.threads,
                     folder / "games" / fmt::format("{:03}", place)},
                    StopOnSignal(), [&](double done) {
                      progress_.Update((place + done) / places,
                                       [&] { return Printable(subject.name); });
                    });
  }

  CommonFlags common_;
  RefereeFlag referee_;
  std::vector<std::string> games_;
  std::vector<std::string> sweeps_;
  std::string agent_ = "minimax:nodes=1000";
  std::optional<std::string> black_;
  std::optional<int64_t> count_;
  std::optional<std::string> out_;
  Progress progress_{"study"};
};

const bool study_registered = Register<StudyCommand>(
    "study", "Measures how fair a variant is, and how much of it is skill, as a page with plots",
    "  alea study --game shecs+wounds\n"
    "  alea study --game chess960+riisfeldt --sweep combat.die=2,6,20 --games 400\n"
    "  alea study --game pawngeon --out runs/dungeon-study");

}  // namespace
}  // namespace alea::cli
