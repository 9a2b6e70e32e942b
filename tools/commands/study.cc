#include <algorithm>
#include <filesystem>

#include "alea/core/game/run_view.h"
#include "alea/core/rules/load_variant.h"
#include "alea/core/util/text.h"
#include "alea/tools/cli/fresh_folder.h"
#include "alea/tools/cli/sweeps.h"
#include "alea/tools/study/study_files.h"

namespace alea::cli {
namespace {

namespace fs = std::filesystem;

struct NamedVariant {
  std::string name;
  std::shared_ptr<const Variant> variant;
};

class StudyCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--game GAME", games_, "As for other commands; may be repeated, to compare games");
    flags.Add("--set KEY=VALUE", common_.overrides, "Overrides one key in every game");
    flags.Add("--sweep KEY=a,b,c", sweeps_, "Studies each game with each value; may be repeated");
    studio_.Declare(flags);
    flags.Add("--out DIR", out_,
              "Gets the page, the figures, the nets and the games, and goes on from those already "
              "there. The default is a new folder under runs/");
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    const std::vector<NamedVariant> variants = LoadVariants();
    const fs::path folder = out_ ? fs::path(*out_) : FreshFolder("runs/study");
    RefuseFinishedStudy(folder);
    WarnOfUnlikeEvaluators(variants);
    const std::optional<StudyReport> report = StudyAll(variants, folder);
    progress_.Clear();
    if (!report) {
      NoteInterruption(folder.string());
      return kExitFailure;
    }
    report->Write(folder);
    const std::string page = (folder / kStudyPageFile).string();
    if (common_.json) {
      Json json = report->ToJson();
      json["page"] = page;
      PrintJson(json);
    } else {
      report->Print();
      PrintText("The rest is in {}\n", page);
    }
    return kExitOk;
  }

 private:
  // Loads everything at once, so that a mistake in the last variant wastes no time.
  std::vector<NamedVariant> LoadVariants() const {
    std::vector<std::optional<std::string>> games(games_.begin(), games_.end());
    if (games.empty()) games.emplace_back();
    const std::vector<std::vector<std::string>> combinations = Combinations(sweeps_, games.size());
    std::vector<NamedVariant> variants;
    for (const std::optional<std::string>& game : games) {
      for (const std::vector<std::string>& swept : combinations) {
        RefuseKeysGivenTwice(swept, common_.overrides, "--sweep");
        CommonFlags rules = {game, common_.overrides};
        rules.overrides.insert(rules.overrides.end(), swept.begin(), swept.end());
        const std::shared_ptr<const Variant> variant = rules.LoadGame({studio_.NamedAgent()});
        studio_.Check(variant);
        std::string name = variant->rules().name;
        for (const std::string& pair : swept) {
          // These two show in a built-in game's name already.
          const bool is_half = pair.starts_with("setup.name=") || pair.starts_with("combat.name=");
          if (!is_half || !IsBuiltInGame(variant->rules().name)) name += ' ' + AsUtf8(pair);
        }
        if (std::ranges::count(variants, name, &NamedVariant::name) > 0) {
          name += fmt::format(" #{}", variants.size() + 1);
        }
        variants.push_back({name, variant});
      }
    }
    return variants;
  }

  // A net fits only some rules, so under --agent a sweep may change the evaluator with its key.
  void WarnOfUnlikeEvaluators(const std::vector<NamedVariant>& variants) const {
    if (!studio_.NamesAgent()) return;
    const auto lacks_net = [&](const NamedVariant& named) {
      return studio_.Cast(named.variant, 0, {}).white.model_id.empty();
    };
    const auto without = std::ranges::find_if(variants, lacks_net);
    const auto with = std::ranges::find_if_not(variants, lacks_net);
    if (with == variants.end() || without == variants.end()) return;
    Note(fmt::format(
        "warning: a net plays {}, and none plays {}; to compare like with like, give --agent an "
        "eval, or leave --agent out",
        Quoted(with->name), Quoted(without->name)));
  }

  std::optional<StudyReport> StudyAll(const std::vector<NamedVariant>& variants,
                                      const fs::path& folder) {
    StudyReport report = {.seed = common_.seed};
    for (const auto& [name, variant] : variants) {
      auto studied =
          studio_.StudyWhole(variant, name, folder, report.variants.size(), common_.seed);
      if (!studied) return std::nullopt;
      report.variants.push_back(*std::move(studied));
    }
    auto references = studio_.References(*variants[0].variant, folder);
    if (!references) return std::nullopt;
    report.references = *std::move(references);
    report.engines = studio_.engines();
    return report;
  }

  CommonFlags common_;
  Progress progress_{"study"};
  Studio studio_{common_, progress_};
  std::vector<std::string> games_;
  std::vector<std::string> sweeps_;
  std::optional<std::string> out_;
};

const bool study_registered = Register<StudyCommand>(
    "study", "Says whether a variant is fair, and how much of it is skill, on a page with plots",
    "  alea study --game shecs+wounds\n"
    "  alea study --game chess960+riisfeldt --sweep combat.die=2,6,20 --games 400\n"
    "  alea study --game pawngeon --trial sword --out runs/dungeon-study");

}  // namespace
}  // namespace alea::cli
