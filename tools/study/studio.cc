#include "alea/tools/study/studio.h"

#include <algorithm>
#include <cmath>

#include "alea/core/game/run_view.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/study/effort.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/study/own_net.h"
#include "alea/tools/study/study_files.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

// The usual number of main games, and the seconds of one core that they may take. A run is many
// battles, and leaves time for its trials.
constexpr double kUsualGames = 1000;
constexpr double kUsualRuns = 100;
constexpr double kSecondsOfGames = 60;
constexpr double kSecondsOfRuns = 15;
constexpr double kRunsForATrialRun = 8;
constexpr double kMostLearning = 10;

constexpr const char* kReferenceAgent = "best:nodes=400";
constexpr uint64_t kMostReferenceGames = 200;

bool IsRun(const Variant& variant) { return variant.As<RunView>() != nullptr; }
double UsualGamesOf(const Variant& variant) { return IsRun(variant) ? kUsualRuns : kUsualGames; }

}  // namespace

void Studio::Declare(Flags& flags) {
  flags.Add("--agent AGENT", agent_,
            "Plays both sides, or the hero of a dungeon. The default is best, with a net that has "
            "learned the rules");
  flags.Add("--black AGENT", black_, "Plays Black, in place of --agent or the game's own");
  flags
      .Add("--games N", games_,
           "The main games of a study, with which all else grows. The default is 1000, or 100 "
           "dungeon runs")
      .Range(kMinStudyGames, 1e6);
  flags.Add("--trials N", trial_runs_, "In a dungeon, the runs for each item, spell and unit")
      .Range(0, 1e5);
  flags.Add("--trial NAME", trial_names_, "Tries only this item, spell or unit; may be repeated");
  referee_.Declare(flags);
}

void Studio::Check(const std::shared_ptr<const Variant>& variant) const {
  Cast(variant, 1, {});
  if (!IsRun(*variant) && (trial_runs_ || !trial_names_.empty())) {
    throw InputError("{} has no content to try; --trials and --trial are for a dungeon run",
                     Quoted(variant->rules().name));
  }
  if (trial_names_.empty()) return;
  const std::vector<Trial> trials = variant->As<RunView>()->Trials();
  std::vector<std::string_view> names(trials.size());
  std::ranges::transform(trials, names.begin(), &Trial::name);
  for (const std::string& name : trial_names_) {
    if (std::ranges::count(names, Lower(Trim(name))) > 0) continue;
    throw InputError("--trial: {}", UnknownName("item, spell or unit", name, names));
  }
}

uint64_t Studio::GamesFor(const Variant& variant) const {
  return games_.value_or(std::llround(UsualGamesOf(variant)));
}

double Studio::SizeFor(const Variant& variant) const {
  return std::min(static_cast<double>(GamesFor(variant)) / UsualGamesOf(variant), kMostLearning);
}

uint64_t Studio::NodesFor(const Variant& variant, const fs::path& net) {
  const Effort effort(variant,
                      net.empty() ? nullptr : std::make_shared<SparseNet>(Model::Load(net)));
  return effort.NodesFor((IsRun(variant) ? kSecondsOfRuns : kSecondsOfGames) /
                         UsualGamesOf(variant));
}

Subject Studio::Cast(const std::shared_ptr<const Variant>& variant, uint64_t nodes,
                     const fs::path& net) const {
  std::string white = fmt::format("best:nodes={}", nodes);
  if (!net.empty()) white += fmt::format(",eval={}", KeyValue(net.string()));
  white = agent_.value_or(white);
  const std::string own(variant->DefaultAgent(Player::kBlack));
  Subject subject = {variant, LoadAgent(white, *variant),
                     LoadAgent(black_.value_or(own.empty() ? white : own), *variant)};
  subject.referee = referee_.Load(*variant, {&subject.white, &subject.black});
  return subject;
}

Study Studio::PlanFor(const Subject& subject) const {
  const Variant& variant = *subject.variant;
  const uint64_t games = GamesFor(variant);
  Study study = {variant, subject.white, subject.black,  subject.referee.get(),
                 games,   common_.seed,  common_.threads};
  study.context = ProgramContext(variant);
  study.trial_runs = trial_runs_.value_or(
      trial_names_.empty() ? std::max<int64_t>(2, std::llround(games / kRunsForATrialRun)) : games);
  for (const std::string& name : trial_names_) study.trial_names.push_back(Lower(Trim(name)));
  return study;
}

std::optional<Studied> Studio::StudyWhole(const std::shared_ptr<const Variant>& variant,
                                          const std::string& name, const fs::path& folder,
                                          size_t place, uint64_t seed) {
  fs::path net;
  if (!agent_ && !HasShippedNet(*variant)) {
    net = folder / "nets" / fmt::format("{:03}.safetensors", place);
    const double seconds = kLearningSeconds * SizeFor(*variant);
    const bool learned = LearnNet(
        {*variant, net, {}, seconds, seed, common_.threads}, StopOnSignal(), [&](double done) {
          progress_.Update(done, [&] { return "learning " + Printable(name); });
        });
    if (!learned) return std::nullopt;
  }
  const Subject subject = Cast(variant, agent_ ? 0 : NodesFor(*variant, net), net);
  Study study = PlanFor(subject);
  study.seed = seed;
  study.folder = folder / "games" / fmt::format("{:03}", place);
  std::optional<Studied> studied = Run(study, subject, name);
  if (studied) studied->json["net"] = TextOrNull(net.string());
  return studied;
}

std::optional<std::vector<Studied>> Studio::References(const Variant& beside,
                                                       const fs::path& folder) {
  std::vector<Studied> references;
  if (IsRun(beside)) return references;
  for (const auto& [game, name] :
       {std::pair("chess", "chess"), std::pair("riisfeldt", "Riisfeldt's chess")}) {
    const std::shared_ptr<const Variant> variant = LoadVariant(game);
    Subject subject = {variant, LoadAgent(kReferenceAgent, *variant),
                       LoadAgent(kReferenceAgent, *variant)};
    subject.referee = RefereeFlag().Load(*variant, {});
    Study study = PlanFor(subject);
    study.games = std::clamp<uint64_t>(study.games / 5, 8, kMostReferenceGames);
    study.folder = folder / "games" / game;
    study.topics = {Topic::kDoublingElo};
    std::optional<Studied> studied = Run(study, subject, fmt::format("{}, for scale", name));
    if (!studied) return std::nullopt;
    references.push_back(*std::move(studied));
  }
  return references;
}

std::optional<Studied> Studio::Run(const Study& study, const Subject& subject,
                                   const std::string& name) {
  std::optional<Findings> findings = RunStudy(study, StopOnSignal(), [&](double done) {
    progress_.Update(done, [&] { return "playing " + Printable(name); });
  });
  progress_.Clear();
  if (!findings) return std::nullopt;
  findings->name = name;
  for (const AgentSpec* agent : {&subject.white, &subject.black}) ReportEngine(*agent, engines_);
  return Studied{*findings, FindingsJson(*findings, subject)};
}

}  // namespace alea::cli
