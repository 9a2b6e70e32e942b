#include "alea/core/rules/family.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

constexpr auto kCombatSummaries = std::to_array<std::string_view>(
    {"every capture succeeds",
     "a capture succeeds with a / (a + d), from the pieces' points (Tom Riisfeldt)",
     "a capture succeeds with the chance that combat.odds gives",
     "a d20 against armour class, with wounds, weapons and critical hits",
     "pools of d6 against each other, with health (from Blight)"});
static_assert(kCombatSummaries.size() == kCombatNames.size());

class GamesCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("GAME", name_, "Prints this game as a rule file, with every default filled in");
    common_.Declare(flags);
  }

  int Run() override {
    if (name_) common_.game = name_;
    if (common_.game || !common_.overrides.empty()) {
      PrintOne(common_.LoadGame()->rules());
    } else {
      List();
    }
    return kExitOk;
  }

 private:
  void PrintOne(const RuleSet& rules) const {
    if (!common_.json) return WriteOutput(rules.toml);
    PrintJson({{"name", rules.name},
               {"setup", rules.setup},
               {"combat", rules.combat},
               {"toml", rules.toml}});
  }

  void List() const {
    Json json;
    std::vector<std::vector<std::string>> rows = {{"Setups"}};
    for (const Family& family : Families()) {
      for (const auto& [name, summary, alias] : family.setups) {
        rows.push_back({fmt::format("  {}", name), std::string(summary)});
        json["setups"].push_back({{"name", name}, {"summary", summary}});
        for (const CombatRule combat : family.combats) {
          json["setups"].back()["combats"].push_back(kCombatNames[static_cast<int>(combat)]);
        }
      }
    }
    rows.insert(rows.end(), {{}, {"Variants"}});
    for (const Family& family : Families()) {
      for (const Family::Preset& preset : family.presets) {
        rows.push_back({fmt::format("  {}", preset.name), std::string(preset.summary)});
        json["variants"].push_back({{"name", preset.name}, {"summary", preset.summary}});
      }
    }
    rows.insert(rows.end(), {{}, {"Combat rules"}});
    for (size_t i = 0; i < kCombatNames.size(); ++i) {
      rows.push_back({fmt::format("  {}", kCombatNames[i]), std::string(kCombatSummaries[i])});
      json["combats"].push_back({{"name", kCombatNames[i]}, {"summary", kCombatSummaries[i]}});
    }
    if (common_.json) return PrintJson(json);
    PrintText(
        "{}\nA game is SETUP+COMBAT, VARIANT+COMBAT, a part alone, `chess`, a rule file, or "
        "FILE.ini:NAME.\n"
        "`alea games GAME` prints one as a rule file to start from.\n",
        FormatTable(rows, "l"));
  }

  CommonFlags common_;
  std::optional<std::string> name_;
};

const bool games_registered = Register<GamesCommand>(
    "games", "Lists the setups, variants and combat rules, or prints one game as TOML",
    "  alea games\n  alea games shecs+wounds > mine.toml");

}  // namespace
}  // namespace alea::cli
