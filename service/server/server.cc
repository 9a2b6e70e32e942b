#include "alea/service/server/server.h"

#include <chrono>
#include <string>
#include <thread>
#include <tuple>
#include <utility>

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include "alea/core/util/files.h"
#include "alea/service/http/http_server.h"
#include "alea/service/rpc/grpc_setup.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/rpc/timeouts.h"
#include "alea/service/server/generic_service.h"
#include "alea/service/server/server_status.h"
#include "alea/service/server/services.h"
#include "alea/v1/analysis_service.grpc.pb.h"
#include "alea/v1/evaluation_service.grpc.pb.h"
#include "alea/v1/model_service.grpc.pb.h"
#include "alea/v1/rules_service.grpc.pb.h"
#include "alea/v1/self_play_service.grpc.pb.h"
#include "grpc/health/v1/health.pb.h"

namespace alea {
namespace {

using GeneratedServices = std::tuple<v1::RulesService::Service, v1::AnalysisService::Service,
                                     v1::EvaluationService::Service, v1::ModelService::Service,
                                     v1::SelfPlayService::Service>;

// gRPC's reflection lists only generated services, and those would get their calls ahead of the
// generic one. So they are registered for a host whose name is too long for any call to give.
void ListForReflection(GeneratedServices& services, grpc::ServerBuilder& builder) {
  const std::string host(kMaxHeaderBytes + 1, 'x');
  std::apply([&](auto&... service) { (builder.RegisterService(host, &service), ...); }, services);
}

std::shared_ptr<grpc::ServerCredentials> CredentialsOf(const ServerSecurity& security) {
  if (!security.HasTls()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({security.private_key, security.certificate_chain});
  return grpc::SslServerCredentials(tls);
}

void SetLimits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  builder.AddChannelArgument(GRPC_ARG_ABSOLUTE_MAX_METADATA_SIZE, kMaxHeaderBytes);
  // gRPC unpacks a message whole before it looks at the size, so 16 MiB could take 16 GiB.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // These threads serve reflection.
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(size_t{1} << 30).SetMaxThreads(256));
  // Clients may ping as often as they like, and one that has vanished is dropped within a minute.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, TimeoutMs(30));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, TimeoutMs(30));
}

}  // namespace

class Server::Parts {
 public:
  Parts(ServerOptions options, const ModelRegistry& models, GameIntake* intake)
      : options_(std::move(options)),
        address_(options_.listen),
        backend_(options_, models, intake),
        services_(MakeServices(backend_)),
        generic_service_(services_, backend_.admission, options_.limits) {
    if (options_.metrics) {
      metrics_.emplace(*options_.metrics, [this] { return ReadingsOf(backend_); });
      backend_.admission.ReportTo(*metrics_);
      options_.log.Info("serving metrics", {{"address", metrics_->address().ToString()}});
    }
    Listen();
    if (options_.http) http_.emplace(options_, services_, backend_);
  }

  ~Parts() {
    const double seconds = options_.limits.drain_seconds;
    server_->GetHealthCheckService()->Shutdown();
    backend_.draining.request_stop();
    const std::jthread timer = StopAfter(seconds, backend_.analyst.cutoff());
    // The extra second lets the searches that were cut off answer.
    if (http_) http_->HangUpAfter(seconds + 1);
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::milliseconds(static_cast<int64_t>(1000 * (seconds + 1))));
    http_.reset();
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
    SetLimits(builder);
    builder.AddListeningPort(address_.ToString(), CredentialsOf(options_.security), &address_.port);
    builder.RegisterCallbackGenericService(&generic_service_);
    ListForReflection(listed_services_, builder);
    server_ = builder.BuildAndStart();
    if (!server_) {
      throw Error("cannot listen on {}: the port is in use, or the host is not this machine{}",
                  options_.listen.ToString(),
                  options_.security.HasTls() ? ", or the key is not the certificate's" : "");
    }
    for (const MethodTable& table : services_) {
      server_->GetHealthCheckService()->SetServingStatus(table.service, true);
    }
  }

  const ServerOptions options_;
  Address address_;
  Backend backend_;
  std::optional<Metrics> metrics_;
  const std::vector<MethodTable> services_;
  GenericService generic_service_;
  GeneratedServices listed_services_;
  std::unique_ptr<grpc::Server> server_;
  std::optional<HttpServer> http_;
  std::jthread worker_log_{[this](const std::stop_token& stop) { LogWorkers(backend_, stop); }};
};

Server::Server(const ServerOptions& options, const ModelRegistry& models, GameIntake* intake) {
  SetUpGrpc();
  parts_ = std::make_unique<Parts>(options, models, intake);
  const bool is_local = address().IsLoopback() && (!options.http || options.http->IsLoopback());
  if (!is_local && options.security.HasToken() && !options.security.HasTls()) {
    options.log.Warn("tokens travel unencrypted; --tls-cert and --tls-key would protect them");
  }
  if (!options.server_file.empty()) {
    const std::string own_host = address().IsWildcard() ? HostName() : address().host;
    const Address advertised = {
        options.advertised_host.empty() ? own_host : options.advertised_host, address().port};
    CreateFolder(std::filesystem::absolute(options.server_file).parent_path());
    WriteFileAtomically(options.server_file, advertised.ToString() + '\n');
  }
}

Server::~Server() = default;

const Address& Server::address() const { return parts_->address_; }

std::optional<Address> Server::metrics_address() const {
  return parts_->metrics_ ? std::optional(parts_->metrics_->address()) : std::nullopt;
}

std::optional<Address> Server::http_address() const {
  return parts_->http_ ? std::optional(parts_->http_->address()) : std::nullopt;
}

std::optional<std::string> Server::PageUrl() const {
  std::optional<Address> page = http_address();
  if (!page) return std::nullopt;
  if (page->IsWildcard()) page->host = HostName();
  return fmt::format("http{}://{}/", parts_->options_.security.HasTls() ? "s" : "",
                     page->ToString());
}

Endpoint Server::LocalEndpoint() const {
  Endpoint endpoint = Endpoint::At(address(), {.token = parts_->backend_.admission.submit_token()});
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  endpoint.channel = parts_->server_->InProcessChannel(arguments);
  return endpoint;
}

void Server::NoteLocalGame(int plies) {
  parts_->backend_.workers.Note(std::string(kLocalWorkerName), 1, plies);
}

std::vector<WorkerStatus> Server::Workers() const { return parts_->backend_.workers.Workers(); }

}  // namespace alea
