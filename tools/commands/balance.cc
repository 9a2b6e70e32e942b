#include <algorithm>
#include <array>
#include <filesystem>

#include "alea/core/game/run_view.h"
#include "alea/core/rules/toml_reader.h"
#include "alea/core/util/error.h"
#include "alea/core/util/files.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/records/stored_game.h"
#include "alea/tools/cli/fresh_folder.h"
#include "alea/tools/cli/sweeps.h"
#include "alea/tools/study/balance_report.h"
#include "alea/tools/study/prober.h"
#include "alea/tools/study/study_files.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBalancedRulesFile = "rules.toml";
constexpr const char* kBalanceFile = "balance.json";
// As multiples of a study's main games.
constexpr uint64_t kSearchGames = 4;
constexpr uint64_t kSurveyGames = 2;
// Of the game's own keys, those with the most effect go on to the search.
constexpr size_t kSurveyedKeysKept = 3;

void SortByEffect(std::vector<KeyEffect>& effects) {
  std::ranges::stable_sort(effects, std::greater(),
                           [](const KeyEffect& one) { return std::abs(one.effect.value); });
}

class BalanceCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--vary KEY=LOW..HIGH", vary_,
              "A key that may change, with its range or a list such as a,b,c; may be repeated. "
              "Without it, the game's own keys are ranked, and the first three are used");
    flags.Add("--target FIGURE=VALUE", target_texts_,
              "A figure of a study, and what it should be; may be repeated. The default is "
              "white_score=0.5, or for a dungeon run survival=0.5");
    flags.Add(
        "--out DIR", out_,
        "Gets rules.toml and its study, and goes on from the games already there. The default "
        "is a new folder under runs/");
    studio_.Declare(flags);
    common_.Declare(flags);
  }

  int Run() override {
    original_ = common_.LoadGame({studio_.NamedAgent()});
    studio_.Check(original_);
    ReadTargets();
    ReadKeys();
    folder_ = out_ ? fs::path(*out_) : FreshFolder("runs/balance");
    RefuseFinishedStudy(folder_, std::array{kBalancedRulesFile, kBalanceFile});
    CheckWritableFolder(folder_);
    const bool finished = Search();
    progress_.Clear();
    if (!finished) NoteInterruption(folder_.string());
    return finished ? kExitOk : kExitFailure;
  }

 private:
  // Without the game's warnings, which have been printed once.
  std::shared_ptr<const Variant> Load(const std::vector<std::string>& assignments) const {
    CommonFlags rules = common_;
    rules.overrides.insert(rules.overrides.end(), assignments.begin(), assignments.end());
    return rules.game ? LoadGameOrStored(*rules.game, rules.overrides)
                      : rules.LoadGame({studio_.NamedAgent()});
  }

  void ReadTargets() {
    const bool is_run = original_->As<RunView>() != nullptr;
    if (target_texts_.empty()) target_texts_ = {is_run ? "survival=0.5" : "white_score=0.5"};
    if (target_texts_.size() > kMostTargets) throw InputError("--target: {} at most", kMostTargets);
    for (const std::string& text : target_texts_) {
      Target target = Target::Parse(text, *original_);
      if (std::ranges::count(targets_, target.Name(), &Target::Name) > 0) {
        throw InputError("--target gives {} twice", Quoted(target.Name()));
      }
      if (target.topic == Topic::kDiceShare && !studio_.Cast(original_, 1, {}).referee) {
        throw InputError("--target: dice_share needs a referee");
      }
      if (IsTrial(target.topic)) studio_.AddTrial(target.subject);
      targets_.push_back(std::move(target));
    }
  }

  void ReadKeys() {
    if (vary_.size() > kMostVariedKeys)
      throw InputError("--vary: {} keys at most", kMostVariedKeys);
    std::vector<std::string> firsts;
    for (const std::string_view text : vary_) {
      const size_t equals = text.find('=');
      if (equals == text.npos) {
        throw InputError("--vary takes KEY=LOW..HIGH or KEY=a,b,c, not {}", Quoted(text));
      }
      keys_.push_back(ReadVariedKey(text.substr(0, equals), ListedValues(text.substr(equals + 1)),
                                    *original_, load_));
      firsts.push_back(keys_.back().Assignment(0));
    }
    // A key may be both set and varied: --set then says where it starts.
    RefuseKeysGivenTwice(firsts, {}, "--vary");
    if (!vary_.empty()) return;
    const bool for_white = std::ranges::count(targets_, Topic::kWhiteScore, &Target::topic) > 0;
    keys_ = OwnKeys(*original_, for_white, load_);
    if (!keys_.empty()) return;
    throw InputError(
        "{} has no numbers to vary; list some values, as in --vary rules.check=respond,ignore",
        Quoted(original_->rules().name));
  }

  // Ranks the keys, and keeps the first few. False if interrupted.
  bool Survey(Prober& prober) {
    const uint64_t games = kSurveyGames * studio_.GamesFor(*original_);
    const std::optional<std::vector<Estimate>> effects =
        SurveyKeys(prober.Task("survey", keys_, games));
    if (!effects) return false;
    for (size_t i = 0; i < keys_.size(); ++i) effects_.push_back({keys_[i], (*effects)[i]});
    SortByEffect(effects_);
    keys_.resize(kSurveyedKeysKept);
    for (size_t i = 0; i < keys_.size(); ++i) keys_[i] = effects_[i].key;
    return true;
  }

  bool Search() {
    Prober prober(studio_, common_, progress_, load_, targets_, folder_ / "search");
    const bool surveys = vary_.empty() && keys_.size() > kSurveyedKeysKept;
    if (surveys && !Survey(prober)) return false;
    const Balancing task =
        prober.Task("search", keys_, kSearchGames * studio_.GamesFor(*original_));
    const std::optional<Balance> balance = FindBalance(task);
    if (!balance) return false;
    for (size_t i = 0; i < keys_.size() && !surveys; ++i) {
      effects_.push_back(
          {keys_[i], EffectOf(balance->surfaces[0], task.dimensions, balance->levels, i)});
    }
    SortByEffect(effects_);
    return Confirm(*balance);
  }

  // With a seed and a net that the search never had.
  bool Confirm(const Balance& balance) {
    std::vector<std::string> changes = AssignmentsOf(keys_, balance.levels);
    changes.push_back("name=" + TomlString(original_->rules().name + "-balanced"));
    const std::shared_ptr<const Variant> variant = Load(changes);
    auto studied = studio_.StudyWhole(variant, variant->rules().name, folder_, 0, common_.seed);
    auto references = studied ? studio_.References(*variant, folder_) : std::nullopt;
    if (!studied || !references) return false;

    const BalanceReport answer = {keys_, targets_, balance, effects_, studied->findings};
    Json json = answer.ToJson();
    json.update({{"figures", studied->json["figures"]},
                 {"verdict", studied->json["verdict"]},
                 {"rules", (folder_ / kBalancedRulesFile).string()},
                 {"page", (folder_ / kStudyPageFile).string()}});
    const StudyReport report = {{*studied},
                                *std::move(references),
                                common_.seed,
                                studio_.engines(),
                                answer.Preface(),
                                answer.Plots(),
                                {{kBalancedRulesFile, answer.Comment() + variant->rules().toml},
                                 {kBalanceFile, JsonLine(json)}}};
    report.Write(folder_);
    if (common_.json) {
      PrintJson(json);
      return true;
    }
    PrintText("{}\n", answer.EffectsTable());
    report.Print();
    for (const std::string& sentence : answer.Sentences()) PrintText("{}\n", Printable(sentence));
    PrintText("The rules are in {}, and their study is in {}\n",
              (folder_ / kBalancedRulesFile).string(), (folder_ / kStudyPageFile).string());
    return true;
  }

  CommonFlags common_;
  Progress progress_{"balance"};
  Studio studio_{common_, progress_};
  std::vector<std::string> vary_;
  std::vector<std::string> target_texts_;
  std::optional<std::string> out_;

  const Prober::Loader load_ = [this](const auto& assignments) { return Load(assignments); };
  std::shared_ptr<const Variant> original_;
  fs::path folder_;
  std::vector<Target> targets_;
  std::vector<VariedKey> keys_;
  std::vector<KeyEffect> effects_;
};

const bool balance_registered = Register<BalanceCommand>(
    "balance", "Finds the smallest change of the rules that makes a game fair",
    "  alea balance --game mine.toml --vary combat.white.pawn.ac=8..16 --out runs/fair\n"
    "  alea balance --game shecs+wounds --vary setup.difficulty=0..1 --target white_score=0.6\n"
    "  alea balance --game mine.toml");

}  // namespace
}  // namespace alea::cli
