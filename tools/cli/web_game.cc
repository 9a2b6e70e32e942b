#include "alea/tools/cli/web_game.h"

#include <cctype>
#include <cstdlib>
#include <string_view>

#include "alea/core/util/environment.h"
#include "alea/selfplay/agents/agent_spec.h"
#include "alea/selfplay/agents/search_agent_config.h"
#include "alea/service/rpc/request_agent.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/server.h"
#include "alea/tools/cli/json.h"
#include "alea/tools/cli/output.h"
#include "alea/tools/cli/signals.h"
#include "alea/tools/web/web_files.h"

namespace alea::cli {
namespace {

std::string UrlParameter(std::string_view name, std::string_view value) {
  std::string text = fmt::format("&{}=", name);
  for (const unsigned char byte : value) {
    text += std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte))
                                    : fmt::format("%{:02X}", byte);
  }
  return text;
}

// A request cannot name a file, so the opponent's model is served, and named by its id.
std::string OfferOpponent(const std::string& text, const Variant& variant, ModelRegistry& models) {
  AgentConfig agent = AgentConfig::Parse(text);
  std::string parameters;
  if (const auto path = ModelPathOf(text, variant)) {
    SearchAgentConfig search = *agent.Search();
    const Model model = Model::Load(*path);
    model.info.CheckFits(variant, search.transfer);
    models.Publish(model);
    parameters = UrlParameter("model", model.info.id);
    search.eval.clear();
    agent = AgentConfig(search);
  }
  ReadRequestAgent(agent.Text(), variant, Limits());
  return parameters + UrlParameter("agent", agent.Text());
}

// The browser must outlive a Ctrl-C, and the address is printed in any case.
void OpenInBrowser(const std::string& url) {
  const std::string command = fmt::format("setsid {} {} </dev/null >/dev/null 2>&1 &",
                                          Variable("BROWSER").value_or("xdg-open"), ShellWord(url));
  // NOLINTNEXTLINE(bugprone-command-processor): BROWSER is a command line, by convention.
  if (std::system(command.c_str()) != 0) Note("warning: no browser could be started");
}

}  // namespace

void PlayInBrowser(const WebGame& game) {
  const std::stop_token stop = StopOnSignal();
  ModelRegistry models;
  std::string parameters = "side=" + game.side;
  if (game.seed) parameters += UrlParameter("seed", std::to_string(*game.seed));
  if (game.opponent) parameters += OfferOpponent(*game.opponent, *game.variant, models);
  models.AddShippedModels();
  const Server server({.http = Address{"127.0.0.1", 0},
                       .files = WebFiles(),
                       .games = {game.variant},
                       .limits = {.searches = game.threads, .drain_seconds = 0}},
                      models, nullptr);
  const std::string url = fmt::format("{}#{}", server.PageUrl().value(), parameters);
  game.json ? PrintJson({{"url", url}}) : PrintText("Play at {}\nCtrl-C ends it.\n", url);
  FlushOutput();
  OpenInBrowser(url);
  WaitFor(stop);
}

}  // namespace alea::cli
