#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>

#include "alea/selfplay/match/match.h"
#include "alea/selfplay/play/series.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/server.h"
#include "alea/tools/python/native/arrays.h"
#include "alea/tools/python/native/bindings.h"
#include "alea/tools/python/native/python_agent.h"
#include "alea/tools/python/native/python_net.h"

namespace alea::python {
namespace {

nb::tuple Analyse(PythonAgent& agent, const State& state) {
  const std::vector<int> numbers = state.Encoded().numbers;
  const Decision decision = agent.Decide(state);
  const nb::dict policy;
  const nb::dict white_values;
  for (size_t i = 0; i < decision.reports.size(); ++i) {
    const ActionReport& report = decision.reports[i];
    policy[nb::int_(numbers[i])] = report.policy;
    if (report.has_value) white_values[nb::int_(numbers[i])] = report.white_value;
  }
  return nb::make_tuple(numbers[decision.action],
                        decision.searched ? std::optional(decision.white_value) : std::nullopt,
                        decision.nodes, decision.depth, policy, white_values);
}

// The two may be the same agent.
void RunGames(PythonAgent& first, PythonAgent& second,
              const std::function<void(const std::stop_token&)>& work) {
  first.game()->CheckSame(*second.game(), "second agent");
  Host host;
  const PythonAgent::Engagement first_engaged(first, host);
  std::optional<PythonAgent::Engagement> second_engaged;
  if (&second != &first) second_engaged.emplace(second, host);
  try {
    host.Run(work);
  } catch (const std::exception&) {
    EndIdleThreads();
    throw;
  }
  EndIdleThreads();
}

nb::list PlayGames(PythonAgent& white, PythonAgent& black, uint64_t games, uint64_t seed,
                   int threads, const std::optional<std::string>& out) {
  const Variant& variant = white.game()->variant();
  std::vector<std::string> played;
  RunGames(white, black, [&](const std::stop_token& stop) {
    std::optional<RecordWriter> writer;
    if (out) writer.emplace(NewRecordFile(*out, fmt::format("games{}", kRecordExtension)));
    const auto fixture = [&](uint64_t n) { return Fixture{seed, n, n}; };
    const auto keep = [&](PlayedGame game) {
      played.push_back(game.record.SerializeAsString());
      if (writer) writer->Add(variant.rules(), std::move(game.record));
    };
    try {
      PlaySeries({variant, white.spec(), black.spec(), games, fixture, threads}, stop, keep);
    } catch (const std::exception&) {
      if (writer) writer->Sync();
      throw;
    }
    if (writer) writer->Sync();
  });
  nb::list messages;
  for (const std::string& game : played) messages.append(nb::bytes(game.data(), game.size()));
  return messages;
}

nb::tuple PlayPairs(PythonAgent& first, PythonAgent& second, uint64_t games, uint64_t seed,
                    int threads, const std::optional<std::string>& out) {
  MatchScore score;
  RunGames(first, second, [&](const std::stop_token& stop) {
    score = PlayMatch({first.game()->variant(), first.spec(), second.spec(), games, seed, threads,
                       nullptr, out.value_or("")},
                      stop);
  });
  return nb::make_tuple(score.wins, score.draws, score.losses, score.score, score.low, score.high);
}

// `ready` gets the address. It serves until `is_closed` returns true, or a callback raises.
void Serve(const GamePointer& game, const nb::callable& evaluator, const std::string& address,
           const SecuritySources& security, const nb::callable& ready,
           const nb::callable& is_closed) {
  ServerOptions options = {.listen = Address::Parse(address),
                           .games = {game->shared_variant()},
                           .security = ServerSecurity::Read(security),
                           .limits = {.searches = 4}};
  if (!options.listen.IsLoopback() && !options.security.HasToken()) {
    throw InputError("{} is beyond loopback, so it needs token_file or ALEA_TOKEN", address);
  }
  NoteUseOfGrpc();
  Host host;
  Host* const running = &host;
  ModelRegistry models;
  models.Publish(std::make_shared<const ServedModel>(NetOnPlanes(game, evaluator, running)));
  host.Run([&](const std::stop_token& stop) {
    const Server server(options, models, nullptr);
    host.Call([&] { ready(server.address().ToString()); });
    for (bool closed = false; !closed && !WaitFor(stop, 0.05);) {
      host.Call([&] { closed = nb::cast<bool>(is_closed()); });
    }
  });
}

}  // namespace

void BindAgents(nb::module_& module) {
  nb::class_<PythonAgent>(module, "Agent")
      .def(nb::init<GamePointer, const std::string&, uint64_t, nb::object, const nb::callable&>(),
           nb::arg("game"), nb::arg("spec"), nb::arg("seed"), nb::arg("evaluator").none(),
           nb::arg("load_net"))
      .def_prop_ro("title", [](const PythonAgent& self) { return self.spec().Title(); })
      .def_prop_ro("is_batched",
                   [](const PythonAgent& self) { return self.spec().batch_evaluator != nullptr; })
      .def("reseed", &PythonAgent::Reseed)
      .def("analyse", Analyse);
  const auto def_series = [&](const char* name, auto function) {
    module.def(name, function, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg().none());
  };
  def_series("play_games", PlayGames);
  def_series("play_match", PlayPairs);
  using Path = std::optional<std::string>;
  module.def(
      "serve",
      [](const GamePointer& game, const nb::callable& evaluator, const std::string& address,
         const nb::callable& ready, const nb::callable& is_closed, const Path& token_file,
         const Path& tls_cert, const Path& tls_key) {
        Serve(game, evaluator, address,
              {.token_file = token_file, .tls_cert = tls_cert, .tls_key = tls_key}, ready,
              is_closed);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
      nb::arg().none());
}

}  // namespace alea::python
