#include "alea/service/server.h"
#include "alea/tools/cli/common_flags.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/listen_flags.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/signals.h"

namespace alea::cli {
namespace {

class ServeCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--run DIR", source_, "Serves the newest model of a run");
    flags.Add("--model FILE", source_, "Serves this model").Excludes("--run");
    listen_.Declare(flags);
    common_.DeclareWithoutGame(flags);
  }

  int Run() override {
    if (!source_) throw InputError("give the model to serve, with --run DIR or --model FILE");
    const Address address = listen_.Read();
    const Model model = Model::Load(*source_);
    ModelShelf shelf;
    shelf.Publish(model);
    const std::stop_token stop = StopOnSignal();
    const Server server(address, shelf, nullptr);
    Note(fmt::format("Serving model {} of {}, listening on {}", Printable(model.info.id),
                     Printable(model.info.rules.name), server.address().ToString()));
    if (common_.json) {
      PrintJson({{"address", server.address().ToString()}, {"model_id", model.info.id}});
      std::fflush(stdout);
    }
    WaitFor(stop);
    return kExitOk;
  }

 private:
  CommonFlags common_;
  ListenFlags listen_{.address = std::string(kDefaultAddress)};
  std::optional<std::string> source_;
};

const bool registered =
    Register<ServeCommand>("serve", "Serves a model over gRPC, to fetch or to evaluate batches",
                           "  alea serve --run runs/a\n"
                           "  alea match mcts:eval=grpc://127.0.0.1:50051 random");

}  // namespace
}  // namespace alea::cli
