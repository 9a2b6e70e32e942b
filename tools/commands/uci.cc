#include <optional>
#include <string_view>

#include "alea/core/util/error.h"
#include "alea/core/util/lines.h"
#include "alea/tools/cli/command.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/uci/session.h"

namespace alea::cli {
namespace {

class UciCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--agent AGENT", defaults_.agent,
              "Who plays; see docs/uci.md. The default is minimax:ms=1000, on the board with "
              "eval=classic");
    defaults_.flags.Declare(flags);
  }

  int Run() override {
    if (defaults_.flags.json) throw InputError("uci speaks UCI, and so takes no --json");
    uci::Session session(defaults_);
    LineReader input("-");
    while (const std::optional<std::string_view> line = input.Next()) {
      if (!session.Obey(*line)) break;
      FlushOutput();
    }
    session.FinishSearch();
    return kExitOk;
  }

 private:
  uci::EngineDefaults defaults_;
};

const bool uci_registered = Register<UciCommand>(
    "uci", "Plays as a UCI engine on standard input and output; the default game is chess",
    "  alea uci\n"
    "  alea uci --agent minimax:eval=classic,threads=4,memory_mb=256\n"
    "  alea uci --agent mcts:eval=runs/a");

}  // namespace
}  // namespace alea::cli
