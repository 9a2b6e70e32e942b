#include "alea/service/server.h"

#include <chrono>
#include <thread>
#include <utility>

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/service_type.h>

#include "alea/service/game_intake.h"
#include "alea/service/grpc_setup.h"
#include "alea/service/metrics.h"
#include "alea/service/services.h"
#include "alea/service/stop_after.h"
#include "grpc/health/v1/health.pb.h"

namespace alea {
namespace {

constexpr double kSecondsBetweenRosters = 60;

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const ServerSecurity& security) {
  if (!security.HasTls()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({security.private_key, security.certificate_chain});
  return grpc::SslServerCredentials(tls);
}

void SetLimits(const Limits& limits, grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // A call has a thread. The spare ones refuse calls, and serve reflection.
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(size_t{1} << 30).SetMaxThreads(2 * limits.calls + 256));
  // With gRPC's two, a thread would start and end for nearly every call under load.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);
  // Clients may ping as often as they like, and one that has vanished is dropped within a minute.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 30'000);
}

void AddLearnerReadings(const Backend& backend, std::vector<Reading>& readings) {
  const auto add = [&](std::string_view name, std::string_view help, auto value) {
    readings.push_back({name, help, static_cast<double>(value)});
  };
  const GameIntake::Totals totals = backend.intake->totals();
  add("alea_games_total", "Games in the run's records", totals.games);
  add("alea_positions_total", "Their positions", totals.positions);
  add("alea_duplicate_games_total", "Games that were sent again", backend.duplicate_games.load());
  add("alea_submitted_bytes_total", "Bytes of acknowledged games", backend.submitted_bytes.load());
  add("alea_queued_positions", "Positions that wait for the learner",
      backend.intake->queued_positions());
  add("alea_workers", "Workers that called in the last minute", backend.roster.Active());
  for (const WorkerStatus& worker : backend.roster.Workers()) {
    add("alea_worker_games_total", "Games accepted from a worker", worker.games);
    readings.back().labels = {{"worker", worker.name}};
    add("alea_worker_games_per_second", "A worker's recent rate", worker.games_per_second);
    readings.back().labels = {{"worker", worker.name}};
  }
}

std::vector<Reading> ReadingsOf(const Backend& backend) {
  std::vector<Reading> readings;
  const auto add = [&](std::string_view name, std::string_view help, auto value) {
    readings.push_back({name, help, static_cast<double>(value)});
  };
  add("alea_open_calls", "Calls under way", backend.desk.calls());
  add("alea_open_streams", "Endless streams under way", backend.desk.streams());
  add("alea_searches", "Searches under way", backend.analyst.gate().inside());
  add("alea_queued_searches", "Searches that wait", backend.analyst.gate().waiting());
  add("alea_evaluated_leaves_total", "Leaves evaluated", backend.evaluated_leaves.load());
  const Batcher::Totals merged = backend.batcher.totals();
  add("alea_merged_batches_total", "Batches for a libtorch model", merged.requests);
  add("alea_model_passes_total", "The passes that they were merged into", merged.passes);
  add("alea_queued_leaves", "Leaves that wait for a pass", merged.queued_leaves);
  add("alea_model_bytes_total", "Bytes of models sent", backend.model_bytes.load());
  if (const ModelShelf::Entry model = backend.models.Newest()) {
    add("alea_model_steps", "The default model's training steps", model->info().steps);
  }
  if (backend.intake != nullptr) AddLearnerReadings(backend, readings);
  return readings;
}

void LogRosters(const Backend& backend, const std::stop_token& stop) {
  while (!WaitFor(stop, kSecondsBetweenRosters)) {
    const std::vector<WorkerStatus> workers = backend.roster.Workers();
    if (!HasRemoteWorkers(workers)) continue;
    for (const WorkerStatus& worker : workers) {
      backend.log.Info("worker", {{"worker", worker.name},
                                  {"games", worker.games},
                                  {"games_per_second", worker.games_per_second},
                                  {"idle_seconds", worker.idle_seconds}});
    }
  }
}

}  // namespace

class Server::Parts {
 public:
  Parts(ServerOptions options, const ModelShelf& models, GameIntake* intake)
      : options_(std::move(options)),
        address_(options_.listen),
        backend_(options_, models, intake),
        services_(MakeServices(backend_)) {
    if (options_.metrics) {
      metrics_.emplace(*options_.metrics, [this] { return ReadingsOf(backend_); });
      backend_.desk.ReportTo(*metrics_);
      options_.log.Info("serving metrics", {{"address", metrics_->address().ToString()}});
    }
    Listen();
  }

  ~Parts() {
    const double seconds = options_.limits.drain_seconds;
    server_->GetHealthCheckService()->Shutdown();
    backend_.draining.request_stop();
    const std::jthread timer = StopAfter(seconds, backend_.analyst.cutoff());
    // The extra second lets the searches that were cut off answer.
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::milliseconds(static_cast<int64_t>(1000 * (seconds + 1))));
  }

 private:
  friend class Server;

  void Listen() {
    grpc::EnableDefaultHealthCheckService(true);
    // Naming its message links its description in, for reflection.
    grpc::health::v1::HealthCheckRequest::descriptor();
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    // By default a second server would share the port in silence.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    SetLimits(options_.limits, builder);
    builder.AddListeningPort(address_.ToString(), CredentialsOf(options_.security), &address_.port);
    for (const std::unique_ptr<grpc::Service>& service : services_) {
      builder.RegisterService(service.get());
    }
    server_ = builder.BuildAndStart();
    if (!server_) {
      throw Error("cannot listen on {}: the port is in use, or the host is not this machine{}",
                  options_.listen.ToString(),
                  options_.security.HasTls() ? ", or the key is not the certificate's" : "");
    }
    for (const char* name : {"Rules", "Analysis", "Evaluation", "Model", "SelfPlay"}) {
      server_->GetHealthCheckService()->SetServingStatus(fmt::format("alea.v1.{}Service", name),
                                                         true);
    }
  }

  const ServerOptions options_;
  Address address_;
  Backend backend_;
  std::optional<Metrics> metrics_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  std::jthread roster_log_{[this](const std::stop_token& stop) { LogRosters(backend_, stop); }};
};

Server::Server(const ServerOptions& options, const ModelShelf& models, GameIntake* intake) {
  SetUpGrpc();
  parts_ = std::make_unique<Parts>(options, models, intake);
  if (!address().IsLoopback() && options.security.HasToken() && !options.security.HasTls()) {
    options.log.Warn("tokens travel unencrypted; --tls-cert and --tls-key would protect them");
  }
  if (!options.server_file.empty()) {
    const std::string own_host = address().IsWildcard() ? HostName() : address().host;
    const Address advertised = {
        options.advertised_host.empty() ? own_host : options.advertised_host, address().port};
    WriteFileAtomically(options.server_file, advertised.ToString() + '\n');
  }
}

Server::~Server() = default;

const Address& Server::address() const { return parts_->address_; }

std::optional<Address> Server::metrics_address() const {
  return parts_->metrics_ ? std::optional(parts_->metrics_->address()) : std::nullopt;
}

Endpoint Server::LocalEndpoint() const {
  Endpoint endpoint = Endpoint::At(address(), {.token = parts_->backend_.desk.submit_token()});
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  endpoint.channel = parts_->server_->InProcessChannel(arguments);
  return endpoint;
}

std::vector<WorkerStatus> Server::Workers() const { return parts_->backend_.roster.Workers(); }

}  // namespace alea
