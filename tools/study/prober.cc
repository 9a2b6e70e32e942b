#include "alea/tools/study/prober.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/study/own_net.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

// As shares of a study's learning: for the first net, and for each round after it.
constexpr double kFirstLesson = 0.7;
constexpr double kLaterLesson = 0.25;
constexpr double kProbeSearch = 0.5;
// The fewest from which a study gives intervals.
constexpr uint64_t kLeastProbeGames = 8;

// A net can play any rules of one kind.
std::string KindOfNet(const Variant& variant) {
  return variant.encoding().name + ' ' + variant.rules().combat;
}

}  // namespace

Prober::Prober(const Studio& studio, const CommonFlags& common, Progress& progress,
               const Loader& load, std::span<const Target> targets, fs::path folder)
    : studio_(studio),
      common_(common),
      progress_(progress),
      load_(load),
      targets_(targets),
      folder_(std::move(folder)),
      original_(load({})) {}

Balancing Prober::Task(const std::string& stage, std::span<const VariedKey> keys, uint64_t games) {
  Balancing task = {.dimensions = DimensionsOf(keys), .games = games, .seed = common_.seed};
  for (const Target& target : targets_) task.aims.push_back(target.aim);
  const auto rules_at = [=, this](const Levels& levels) {
    return load_(AssignmentsOf(keys, levels));
  };
  const auto allows = [=](const Levels& levels) {
    try {
      return rules_at(levels) != nullptr;
    } catch (const InputError&) {
      return false;
    }
  };
  task.allows = allows;
  task.play = [=, this, count = 0, played = 0.0](Probe& probe) mutable {
    const std::string name = fmt::format("{}-{:03}", stage, count++);
    const double before = std::exchange(played, played + static_cast<double>(probe.games));
    return Play(rules_at(probe.levels), name, probe, [&](double done) {
      progress_.Update((before + done * probe.games) / games,
                       [&] { return fmt::format("{}, round {}", stage, probe.round + 1); });
    });
  };
  if (studio_.NamesAgent()) return task;
  task.adapt = [=, this](int round, const Levels& centre) {
    const std::string name = fmt::format("{}-round-{}", stage, round);
    return Adapt(allows(centre) ? *rules_at(centre) : *original_, name);
  };
  return task;
}

bool Prober::Adapt(const Variant& variant, const std::string& name) {
  fs::path& net = nets_[KindOfNet(variant)];
  if (HasShippedNet(variant)) {
    net.clear();
  } else {
    const double seconds = (net.empty() ? kFirstLesson : kLaterLesson) * Studio::kLearningSeconds *
                           studio_.SizeFor(variant);
    const Lesson lesson = {variant, folder_ / "nets" / (name + ".safetensors"), net,
                           seconds, Mix(Mix(common_.seed) + ++draws_),          common_.threads};
    net = lesson.file;
    const auto show = [&](double done) { progress_.Update(done, [] { return "learning"; }); };
    if (!LearnNet(lesson, StopOnSignal(), show)) return false;
  }
  if (nodes_ == 0) {
    // Against another agent, the score would follow the search.
    const Subject subject = studio_.Cast(original_, 1, {});
    const double share = subject.white.text == subject.black.text ? kProbeSearch : 1;
    nodes_ = std::llround(share * Studio::NodesFor(variant, net));
  }
  return true;
}

bool Prober::Play(const std::shared_ptr<const Variant>& variant, const std::string& name,
                  Probe& probe, const std::function<void(double)>& progress) {
  const bool needs_net = !studio_.NamesAgent() && !nets_.contains(KindOfNet(*variant));
  if (needs_net && !Adapt(*variant, name)) return false;
  const fs::path net = studio_.NamesAgent() ? fs::path() : nets_.at(KindOfNet(*variant));
  // Near the rules of a shipped net, that is still a better judge than a hand-written evaluator.
  const Subject subject = studio_.Cast(variant, nodes_, net.empty() ? "builtin" : net);
  if (studio_.NamesAgent() && evaluators_.insert(subject.white.evaluator).second &&
      evaluators_.size() == 2) {
    Note(
        "warning: a net fits only some of the settings, so --agent changes its evaluator with the "
        "keys; give it an eval, or leave --agent out");
  }
  Study study = studio_.PlanFor(subject);
  study.games = study.trial_runs = std::max(probe.games, kLeastProbeGames);
  study.seed = Mix(Mix(common_.seed) + ++draws_);
  study.folder = folder_ / "games" / name;
  study.trial_names.clear();
  std::vector<Topic>& topics = study.topics.emplace();
  for (const Target& target : targets_) {
    topics.push_back(target.topic);
    if (IsTrial(target.topic)) study.trial_names.push_back(target.subject);
  }
  const std::optional<Findings> findings = RunStudy(study, StopOnSignal(), progress);
  if (!findings) return false;
  for (const Target& target : targets_)
    probe.readings.push_back(target.ReadingIn(findings->figures));
  return true;
}

}  // namespace alea::cli
