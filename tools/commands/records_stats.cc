#include <array>

#include "alea/core/util/text.h"
#include "alea/selfplay/records/record_stats.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/record_input.h"
#include "alea/tools/cli/run_report.h"

namespace alea::cli {
namespace {

constexpr std::array kCountedResults = {Result::kWhiteWins, Result::kBlackWins, Result::kDraw,
                                        Result::kUnfinished};

Json ResultsByVariant(const RecordStats& stats) {
  constexpr std::array kKeys = {"white_wins", "black_wins", "draws", "unfinished"};
  Json json = Json::object();
  for (const auto& [name, counts] : stats.variant_results) {
    for (size_t i = 0; i < kKeys.size(); ++i) {
      json[name][kKeys[i]] = counts[static_cast<size_t>(kCountedResults[i])];
    }
  }
  return json;
}

Json ToJson(const RecordStats& stats, const RecordInput& input) {
  return {{"games", stats.games},
          {"plies", stats.plies},
          {"attacks", stats.attacks},
          {"misses", stats.misses},
          {"white_wins", stats.Count(Result::kWhiteWins)},
          {"black_wins", stats.Count(Result::kBlackWins)},
          {"draws", stats.Count(Result::kDraw)},
          {"unfinished", stats.Count(Result::kUnfinished)},
          {"reasons", stats.reasons},
          {"variants", stats.variants},
          {"variant_results", ResultsByVariant(stats)},
          {"files", input.files()},
          {"problems", input.problems()}};
}

void Print(const RecordStats& stats) {
  PrintText("{} games and {} plies\n", WithCommas(stats.games), WithCommas(stats.plies));
  if (stats.games == 0) return;
  const auto per_game = [&](int64_t count) {
    return static_cast<double>(count) / static_cast<double>(stats.games);
  };
  PrintText("A game has {:.1f} plies", per_game(stats.plies));
  if (stats.HasAttacks()) {
    PrintText(" and {:.1f} attacks, of which {:.1f} miss", per_game(stats.attacks),
              per_game(stats.misses));
  }
  WriteOutput("\n");
  std::vector<std::vector<std::string>> rows;
  const auto section = [&](const char* title, const auto& counts) {
    rows.insert(rows.end(), {{}, {title}});
    for (const auto& [name, count] : counts) {
      rows.push_back({fmt::format("  {}", name), WithCommas(count), Percent(per_game(count))});
    }
  };
  section("game", stats.variants);
  for (const auto& [name, counts] : stats.variant_results) {
    rows.insert(rows.end(), {{}, {stats.variants.size() > 1 ? "result in " + name : "result"}});
    for (const Result result : kCountedResults) {
      const int64_t count = counts[static_cast<size_t>(result)];
      const double share =
          static_cast<double>(count) / static_cast<double>(stats.variants.at(name));
      if (count > 0) {
        rows.push_back({fmt::format("  {}", Name(result)), WithCommas(count), Percent(share)});
      }
    }
  }
  section("ended by", stats.reasons);
  WriteOutput(FormatTable(rows));
}

class RecordsStatsCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    input_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    RecordStats stats;
    RunStats runs;
    input_.ForEachGame([&](const Variant& variant, const v1::Game& game) {
      runs.Add(variant, game);
      stats.Add(variant, game);
      return true;
    });
    if (common_.json) {
      Json json = ToJson(stats, input_);
      if (runs.runs > 0) json["runs"] = RunsJson(runs);
      PrintJson(json);
    } else {
      Print(stats);
      if (runs.runs > 0) WriteOutput(RunsText(runs));
    }
    return input_.ExitStatus();
  }

 private:
  CommonFlags common_;
  RecordInput input_;
};

const bool records_stats_registered = Register<RecordsStatsCommand>(
    "records stats",
    "Counts games, plies, results and endings; for runs, floors, killers and items",
    "  alea records stats runs/a");

}  // namespace
}  // namespace alea::cli
