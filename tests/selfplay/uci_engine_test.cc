#include "alea/selfplay/agents/uci_engine.h"

#include <string>

#include "alea/tests/support/helpers.h"

namespace alea {
namespace {

// An engine that says this whatever it is asked.
class ScriptedEngine {
 public:
  explicit ScriptedEngine(const std::string& output)
      : config_{.command = {"cat", folder_.Write("output", output), "-"}, .seconds = 60},
        engine_(config_) {}

  UciEngine* operator->() { return &engine_; }

 private:
  test::TempFolder folder_;
  EngineConfig config_;
  UciEngine engine_;
};

TEST(UciEngine, RefusesEndlessOptions) {
  std::string options;
  for (int i = 0; i < 20'000; ++i) options += fmt::format("option name n{} type check\n", i);
  ScriptedEngine engine(options + "uciok\n");
  EXPECT_THAT([&] { engine->Greet({}); }, test::Refuses("limit of 64 KiB"));
}

TEST(UciEngine, NoPartOfAHugeLinePassesForAnAnswer) {
  std::string line = "info str";
  for (int i = 0; i < 300'000; ++i) line += "bestmove";
  ScriptedEngine engine(line + " a1a1\nbestmove e2e4\n");
  EXPECT_EQ(engine->BestMove("startpos", {}), "e2e4");
}

}  // namespace
}  // namespace alea
