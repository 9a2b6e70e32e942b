#include "alea/service/http/http_server.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include <httplib.h>

#include "alea/core/util/stopwatch.h"
#include "alea/core/util/text.h"
#include "alea/service/http/connect.h"
#include "alea/service/http/origin_policy.h"
#include "alea/service/rpc/stop_after.h"
#include "alea/service/server/thread_pool.h"

namespace alea {
namespace {

using grpc::StatusCode;
using Handled = httplib::Server::HandlerResponse;

// Connections that are idle, or are being refused, need threads too.
constexpr size_t kSpareThreads = 256;

// The library's own pool can leave a connection waiting although it has room for another thread.
class Connections final : public httplib::TaskQueue {
 public:
  explicit Connections(size_t most) : threads_(std::in_place, most) {}

  bool enqueue(std::function<void()> job) override try {
    threads_->Run(std::move(job));
    return true;
  } catch (const std::system_error&) {
    return false;
  }
  void shutdown() override { threads_.reset(); }

 private:
  std::optional<ThreadPool> threads_;
};

std::string PeerOf(const httplib::Request& request) {
  return fmt::format("http:{}:{}", request.remote_addr, request.remote_port);
}

class HttpCall final : public Call {
 public:
  HttpCall(const httplib::Request& request, const httplib::ContentReader& reader,
           std::string_view codec, std::stop_token cutoff)
      : request_(request), reader_(reader), codec_(codec), cutoff_(std::move(cutoff)) {}

  std::string TakeAnswer() { return std::move(answer_); }

 private:
  bool ReadNext(Message& message) override {
    seconds_ = TimeoutSeconds(request_.get_header_value("Connect-Timeout-Ms"));
    const std::string version = request_.get_header_value("Connect-Protocol-Version", "1");
    if (version != "1") throw InputError("Connect-Protocol-Version is {}, not 1", Quoted(version));
    size_t bytes = request_.get_header_value_u64("Content-Length");
    std::string body;
    const bool is_whole = bytes <= kMaxMessageBytes && reader_([&](const char* data, size_t size) {
                            bytes = body.append(data, size).size();
                            return bytes <= kMaxMessageBytes && caller_.seconds_left() > 0 &&
                                   !cutoff_.stop_requested();
                          });
    if (bytes > kMaxMessageBytes) throw Busy("a message may be {} bytes", kMaxMessageBytes);
    if (!is_whole) throw Unreachable("the call ended before its request arrived");
    Decode(codec_, body, message);
    return true;
  }

  void WriteLast(const Message& response) override { answer_ = Encode(codec_, response); }
  // Only streams use these two.
  bool Write(const Message& /*response*/) override { return false; }
  void Cancel() override {}

  const Caller& caller() const override { return caller_; }
  std::string Peer() const override { return PeerOf(request_); }

  const httplib::Request& request_;
  const httplib::ContentReader& reader_;
  const std::string_view codec_;
  const std::stop_token cutoff_;
  const Stopwatch stopwatch_;
  double seconds_ = 0;
  const Caller caller_{
      [this] { return stopwatch_.Seconds() >= seconds_ || request_.is_connection_closed(); },
      [this] { return seconds_ - stopwatch_.Seconds(); }};
  std::string answer_;
};

// `http_status` replaces the one that goes with the code.
void Refuse(const grpc::Status& status, httplib::Response& response, int http_status = 0) {
  response.status = http_status != 0 ? http_status : HttpStatusOf(status.error_code());
  response.set_content(ErrorJson(status), std::string(kJsonType));
}

size_t HeaderBytes(const httplib::Request& request) {
  size_t bytes = request.target.size();
  for (const auto& [name, value] : request.headers) bytes += name.size() + value.size();
  return bytes;
}

// The library would wait for a client that sends slowly for ever, and keeps no list of its sockets.
void HangUpOn(int port) {
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    const int socket = ParseNumber<int>(entry.path().filename().string()).value_or(-1);
    std::string host;
    int own_port = -1;
    httplib::detail::get_local_ip_and_port(socket, host, own_port);
    if (own_port == port && !host.empty()) ::shutdown(socket, SHUT_RDWR);
  }
}

// The library's own call takes only the first certificate of a chain.
bool AddIssuers(SSL_CTX* context, const std::string& chain) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(BIO_new_mem_buf(chain.c_str(), -1),
                                                       BIO_free);
  X509_free(PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr));
  while (X509* issuer = PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr)) {
    if (SSL_CTX_add0_chain_cert(context, issuer) != 1) return false;
  }
  ERR_clear_error();
  return true;
}

std::unique_ptr<httplib::Server> NewServer(const ServerSecurity& security) {
  if (!security.HasTls()) return std::make_unique<httplib::Server>();
  const auto& [token, query_token, chain, key] = security;
  return std::make_unique<httplib::SSLServer>([&](httplib::tls::ctx_t context) {
    SSL_CTX_set_min_proto_version(static_cast<SSL_CTX*>(context), TLS1_2_VERSION);
    return httplib::tls::update_server_cert(context, chain.c_str(), key.c_str(), nullptr) &&
           AddIssuers(static_cast<SSL_CTX*>(context), chain);
  });
}

}  // namespace

class HttpServer::Parts {
 public:
  Parts(const ServerOptions& options, std::span<const MethodTable> tables, Backend& backend)
      : options_(options),
        methods_(MethodsByPath(tables)),
        backend_(backend),
        origins_(options),
        address_(options.http.value()),
        server_(NewServer(options.security)) {
    server_->new_task_queue = [this] {
      return new Connections(options_.limits.calls + kSpareThreads);
    };
    // By default a second server would share the port in silence.
    server_->set_socket_options(
        [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    server_->set_tcp_nodelay(true);
    server_->set_keep_alive_max_count(1000);
    // Ours is the lower limit, and has the protocol's answer.
    server_->set_payload_max_length(size_t{2} * kMaxMessageBytes);
    server_->set_pre_routing_handler(
        [this](const auto& request, auto& response) { return Screen(request, response); });
    for (const auto& [path, method] : methods_) {
      server_->Post(path,
                    [this, method](const httplib::Request& request, httplib::Response& response,
                                   const httplib::ContentReader& reader) {
                      Answer(*method, request, reader, response);
                    });
    }
    Listen();
  }

  ~Parts() { server_->stop(); }

 private:
  friend class HttpServer;

  void Listen() {
    const bool is_bracketed = address_.host.starts_with('[');
    const std::string host =
        is_bracketed ? address_.host.substr(1, address_.host.size() - 2) : address_.host;
    if (address_.port == 0) {
      address_.port = server_->bind_to_any_port(host);
    } else if (!server_->bind_to_port(host, address_.port)) {
      address_.port = -1;
    }
    if (address_.port < 0) {
      throw Error("cannot serve HTTP on {}: the port is in use, or the host is not this machine",
                  options_.http->ToString());
    }
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    server_->wait_until_ready();
  }

  // Answers all but the calls, before any body is read.
  Handled Screen(const httplib::Request& request, httplib::Response& response) const {
    const std::string origin = request.get_header_value("Origin");
    response.set_header("X-Content-Type-Options", "nosniff");
    if (origins_.IsNamed(origin)) response.set_header("Access-Control-Allow-Origin", origin);
    const auto method = methods_.find(request.path);
    if (const auto refusal = origins_.Refusal(request.get_header_value("Host"), origin)) {
      const grpc::Status denied(StatusCode::PERMISSION_DENIED, *refusal);
      // The page that is refused cannot read why, so the log must say it.
      if (method != methods_.end()) {
        backend_.admission.Record(*method->second, denied, 0, [&] { return PeerOf(request); });
      }
      Refuse(denied, response);
    } else if (backend_.draining.stop_requested()) {
      Refuse({StatusCode::UNAVAILABLE, "it is shutting down"}, response);
    } else if (HeaderBytes(request) > kMaxHeaderBytes) {
      Refuse({StatusCode::RESOURCE_EXHAUSTED, "the headers are above the limit of 16 KiB"},
             response);
    } else if (method == methods_.end()) {
      ServeFile(request, response);
    } else if (request.method == "OPTIONS") {
      response.status = httplib::NoContent_204;
      response.set_header(
          "Access-Control-Allow-Headers",
          "Authorization, Content-Type, Connect-Protocol-Version, Connect-Timeout-Ms");
      response.set_header("Access-Control-Max-Age", "7200");
    } else if (IsFitToCall(*method->second, request, response)) {
      return Handled::Unhandled;
    }
    return Handled::Handled;
  }

  static bool IsFitToCall(const Method& method, const httplib::Request& request,
                          httplib::Response& response) {
    if (request.method != "POST") {
      response.set_header("Allow", "POST");
      Refuse({StatusCode::UNIMPLEMENTED, "a call is a POST"}, response,
             httplib::MethodNotAllowed_405);
    } else if (!method.is_unary) {
      Refuse({StatusCode::UNIMPLEMENTED, "this call is a stream, which needs gRPC"}, response);
    } else if (!CodecOf(request.get_header_value("Content-Type"))) {
      response.set_header("Accept-Post", fmt::format("{}, {}", kJsonType, kProtoType));
      Refuse({StatusCode::INVALID_ARGUMENT, "the call needs `Content-Type: application/json`"},
             response, httplib::UnsupportedMediaType_415);
    } else if (request.get_header_value("Content-Encoding", "identity") != "identity") {
      Refuse({StatusCode::UNIMPLEMENTED,
              "a request cannot be compressed; the only encoding is identity"},
             response);
    } else {
      return true;
    }
    return false;
  }

  void ServeFile(const httplib::Request& request, httplib::Response& response) const {
    const std::string_view name =
        request.path == "/" ? "/index.html" : std::string_view(request.path);
    const auto file = std::ranges::find(options_.files, name, &WebFile::path);
    if (file == options_.files.end() || (request.method != "GET" && request.method != "HEAD")) {
      const std::string message = fmt::format(
          "there is nothing at {}; a call is like /alea.v1.RulesService/ListGames", Quoted(name));
      return Refuse({StatusCode::UNIMPLEMENTED, message}, response, httplib::NotFound_404);
    }
    response.set_header("Content-Security-Policy",
                        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
    response.set_header("Cache-Control", "no-cache");
    response.set_content(std::string(file->text), std::string(file->type));
  }

  void Answer(const Method& method, const httplib::Request& request,
              const httplib::ContentReader& reader, httplib::Response& response) {
    const std::string_view codec = CodecOf(request.get_header_value("Content-Type")).value();
    HttpCall call(request, reader, codec, backend_.analyst.cutoff().get_token());
    Admission& admission = backend_.admission;
    const grpc::Status status =
        admission.Answer(admission.Admit(method, request.get_header_value("Authorization")), call);
    if (!status.ok()) return Refuse(status, response);
    response.set_content(call.TakeAnswer(), std::string(codec));
  }

  const ServerOptions& options_;
  const std::map<std::string, const Method*> methods_;
  Backend& backend_;
  const OriginPolicy origins_;
  Address address_;
  const std::unique_ptr<httplib::Server> server_;
  std::jthread reaper_;
  std::jthread thread_;
};

HttpServer::HttpServer(const ServerOptions& options, std::span<const MethodTable> tables,
                       Backend& backend)
    : parts_(std::make_unique<Parts>(options, tables, backend)) {}

HttpServer::~HttpServer() = default;

void HttpServer::HangUpAfter(double seconds) {
  parts_->reaper_ = std::jthread([seconds, port = address().port](const std::stop_token& stop) {
    if (!WaitFor(stop, seconds)) HangUpOn(port);
  });
}

const Address& HttpServer::address() const { return parts_->address_; }

}  // namespace alea
