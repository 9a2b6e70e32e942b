#include "alea/tools/cli/match_report.h"

#include <algorithm>

#include "alea/core/util/error.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_keys.h"
#include "alea/selfplay/agents/engine_log.h"
#include "alea/selfplay/match/referee.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {

void RefereeFlag::Declare(Flags& flags) {
  flags.Add("--referee AGENT", spec,
            "Values each roll, to take the luck out; `none` does without. The default is a small "
            "search, on a player's model if there is one");
}

std::unique_ptr<AgentSpec> RefereeFlag::Load(const Variant& variant,
                                             const std::vector<const AgentSpec*>& players) const {
  if (spec && Lower(*spec) == "none") return nullptr;
  const AgentConfig config = spec ? AgentConfig::Parse(*spec) : DefaultReferee(players, variant);
  if (!config.options().Searches()) {
    throw InputError("--referee must value positions, which a {} agent does not",
                     KindOf(config.Text()));
  }
  return std::make_unique<AgentSpec>(LoadAgent(config, variant));
}

SearchAgentConfig ReadSearchForModels(const std::string& agent) {
  const AgentConfig config = AgentConfig::Parse(agent);
  if (config.Search() == nullptr || !config.Search()->eval.empty()) {
    throw InputError("--agent must be mcts or minimax without eval, not {}", Quoted(agent));
  }
  return *config.Search();
}

void AddEstimate(const std::string& name, const Estimate& estimate, Json& json) {
  json[name] = Rounded(estimate.value);
  json[name + "_low"] = Rounded(estimate.low);
  json[name + "_high"] = Rounded(estimate.high);
}

Json ScoreJson(const MatchScore& score) {
  Json json = {{"games", score.games()},
               {"wins", score.wins},
               {"draws", score.draws},
               {"losses", score.losses}};
  AddEstimate("score", score.luck.raw, json);
  json["score"] = score.score;  // Unrounded, so that it agrees with the counts.
  AddEstimate("elo", EloOf(score.luck.raw), json);
  json["repeated_pairs"] = score.repeated_pairs;
  Json& adjusted = json["adjusted"];
  AddEstimate("score", score.luck.adjusted, adjusted);
  AddEstimate("elo", EloOf(score.luck.adjusted), adjusted);
  adjusted["variance_ratio"] = Rounded(score.luck.variance_ratio);
  adjusted["coefficient"] = Rounded(score.luck.coefficient);
  return json;
}

std::string FormatShare(const Estimate& share) {
  return fmt::format("{} ({} to {})", Percent(share.value), Percent(share.low),
                     Percent(share.high));
}

std::string FormatElo(const Estimate& elo) {
  return fmt::format("{:+} ({:+} to {:+})", std::lround(elo.value), std::lround(elo.low),
                     std::lround(elo.high));
}

void ReportEngine(const AgentSpec& agent, Json& engines) {
  if (!agent.engine_log) return;
  Json json = {{"agent", agent.text}, {"fallback", agent.engine_log->fallback}};
  std::string line;
  for (size_t i = 0; i < kEngineEventNames.size(); ++i) {
    std::string name(kEngineEventNames[i]);
    const int64_t count = agent.engine_log->counts[i];
    json[name] = count;
    std::ranges::replace(name, '_', ' ');
    line += fmt::format("{} {} {}", i == 0 ? ':' : ',', name, WithCommas(count));
  }
  Note(Printable(fmt::format("{}{}; fallback {}", agent.text, line, agent.engine_log->fallback)));
  engines.push_back(std::move(json));
}

void WarnOfRepeats(const MatchScore& score) {
  if (10 * score.repeated_pairs <= score.games() / 2) return;
  Note(fmt::format(
      "warning: {} of {} pairs repeat an earlier one move for move, which widens the intervals; "
      "use a setup with more starts, such as chess960 or book",
      score.repeated_pairs, score.games() / 2));
}

void NoteInterruption(const std::string& folder) {
  Note(folder.empty() ? "Interrupted. With --out, the games are kept and the work can go on."
                      : fmt::format("Interrupted. The games are kept; run the command again with "
                                    "--out {} to go on.",
                                    ShellWord(folder)));
}

}  // namespace alea::cli
