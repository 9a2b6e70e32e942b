#include <array>
#include <bit>

#include "alea/core/rules/load_variant.h"
#include "alea/core/util/stopwatch.h"
#include "alea/core/util/text.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {
namespace {

// Two openings, two middlegames and two endgames.
constexpr std::array<std::string_view, 6> kPositions = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r1bqk2r/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQK2R w KQkq - 0 6",
    "r2q1rk1/pp2bppp/2n1bn2/3p2B1/3N4/2N1P3/PP2BPPP/R2Q1RK1 b - - 0 11",
    "2kr3r/pp1q1pp1/2n1pn1p/3p4/3P1B2/2PB1Q1P/PP3PP1/R3R1K1 w - - 0 16",
    "8/5pk1/1r4p1/p6p/P2R3P/1P4P1/5PK1/8 b - - 0 38",
    "8/2k2p2/1p2n1p1/p2p4/P2P1P2/1PB1K1P1/8/8 w - - 0 44"};

struct Work {
  std::string_view game;
  std::string_view agent;
};

// Budgets count depth or nodes, so that every machine does the same work.
constexpr std::array<Work, 6> kSuite = {{{"chess", "minimax:depth=11,eval=classic"},
                                         {"riisfeldt", "minimax:depth=7,eval=classic"},
                                         {"wounds", "minimax:depth=4,eval=classic"},
                                         {"riisfeldt", "minimax:depth=4,eval=material,plain=true"},
                                         {"riisfeldt", "mcts:sims=20000,eval=material"},
                                         {"chess", "mcts:sims=500,eval=rollout"}}};

struct Tally {
  uint64_t nodes = 0;
  double seconds = 0;
  // Of each decision's action, value and nodes.
  uint64_t fingerprint = 0;

  void Add(uint64_t more_nodes, double more_seconds, uint64_t mark) {
    nodes += more_nodes;
    seconds += more_seconds;
    fingerprint = Mix(Mix(fingerprint + more_nodes) + mark);
  }
  std::string Fingerprint() const { return fmt::format("{:016x}", fingerprint); }
  long long Speed() const { return std::llround(static_cast<double>(nodes) / seconds); }

  void AddTo(Json& json) const {
    json.update({{"nodes", nodes},
                 {"seconds", seconds},
                 {"nodes_per_second", Speed()},
                 {"fingerprint", Fingerprint()}});
  }
  std::vector<std::string> Row(Work work) const {
    return {std::string(work.game), std::string(work.agent),
            WithCommas(static_cast<long long>(nodes)), WithCommas(Speed()), Fingerprint()};
  }
};

Tally Measure(Work work, uint64_t seed) {
  const std::shared_ptr<const Variant> variant = LoadVariant(work.game);
  SoloAgent agent(ParseAgent(work.agent, *variant));
  Tally tally;
  for (const std::string_view text : kPositions) {
    const std::unique_ptr<Position> position = variant->Parse(text);
    Rng rng = Rng::For(seed, 0, Stream::kWhiteSearch);
    Decision decision;
    agent.NewGame();
    const Stopwatch stopwatch;
    agent.Decide({*position, rng, {}}, decision);
    tally.Add(decision.nodes, stopwatch.Seconds(),
              uint64_t{position->Actions()[decision.action]} << 32 |
                  std::bit_cast<uint32_t>(decision.white_value));
  }
  return tally;
}

class BenchCommand final : public Command {
 public:
  void Declare(Flags& flags) override { common_.DeclareWithoutGame(flags); }

  int Run() override {
    Tally total;
    Json searches = Json::array();
    std::vector<std::vector<std::string>> rows = {
        {"game", "agent", "nodes", "nodes/s", "fingerprint"}};
    for (const Work work : kSuite) {
      const Tally tally = Measure(work, common_.seed);
      total.Add(tally.nodes, tally.seconds, tally.fingerprint);
      searches.push_back({{"game", work.game}, {"agent", work.agent}});
      tally.AddTo(searches.back());
      rows.push_back(tally.Row(work));
    }
    rows.push_back(total.Row({"all", ""}));
    Json json = Json::object();
    total.AddTo(json);
    json["positions"] = kPositions;
    json["searches"] = searches;
    common_.json ? PrintJson(json) : WriteOutput(FormatTable(rows, "llr"));
    return kExitOk;
  }

 private:
  CommonFlags common_;
};

const bool bench_registered = Register<BenchCommand>(
    "bench", "Times a fixed set of searches on one thread, and prints their fingerprint",
    "  alea bench\n"
    "  alea bench --json");

}  // namespace
}  // namespace alea::cli
