#pragma once

#include <optional>
#include <string>

#include "alea/core/util/error.h"
#include "alea/service/server/server_options.h"
#include "alea/tools/cli/command.h"
#include "alea/tools/cli/monitor_flags.h"

namespace alea::cli {

// Throws `InputError` unless `path` is new, empty or an earlier server's, since it will be
// replaced.
void CheckServerFile(const std::string& path, const ServerSecurity& security);

// The flags of the commands that serve.
struct ListenFlags {
  std::string address;
  bool insecure = false;
  SecuritySources security;
  std::optional<std::string> server_file;
  std::optional<std::string> advertise;
  Limits limits;
  MonitorFlags monitor;

  void Declare(Flags& flags) {
    flags.Add("--listen HOST:PORT", address, "Where to serve gRPC; port 0 picks a free one");
    flags.Add("--insecure", insecure, "Allows an address beyond loopback without a token");
    flags.Add("--token-file FILE", security.token_file,
              "The token that may query and submit; or ALEA_TOKEN_FILE, or ALEA_TOKEN itself");
    flags.Add("--query-token-file FILE", security.query_token_file,
              "The token that may only query; or ALEA_QUERY_TOKEN_FILE, or ALEA_QUERY_TOKEN");
    flags.Add("--tls-cert FILE", security.tls_cert, "A PEM certificate chain; or ALEA_TLS_CERT");
    flags.Add("--tls-key FILE", security.tls_key, "Its private key; or ALEA_TLS_KEY");
    flags.Add("--server-file FILE", server_file, "Writes HOST:PORT there, for workers to find");
    flags.Add("--advertise HOST", advertise, "The host to write there");
    flags.Add("--max-calls N", limits.calls, "Calls at once, and as many open streams")
        .Range(1, 16'384);
    flags.Add("--max-queued-searches N", limits.queued_searches, "Searches that may wait")
        .Range(0, 16'384);
    flags.Add("--max-sessions N", limits.sessions, "Games whose agents are kept between calls")
        .Range(0, 16'384);
    flags.Add("--max-search-seconds S", limits.search_seconds, "Every search ends by then")
        .Range(0.001, 1e6);
    flags.Add("--max-search-nodes N", limits.search_nodes, "The most nodes or sims to ask for")
        .Range(1, 1e12);
    flags.Add("--drain-seconds S", limits.drain_seconds, "How long calls may go on at shutdown")
        .Range(0, 1e6);
    monitor.Declare(flags);
  }

  // `threads` searches may run at once.
  ServerOptions Read(int threads) const {
    ServerOptions options{.security = ServerSecurity::Read(security),
                          .limits = limits,
                          .server_file = server_file.value_or(""),
                          .log = monitor.ReadLog()};
    const bool allowed = insecure || options.security.HasToken();
    options.listen = ListeningAddress("--listen", address, allowed);
    options.metrics = monitor.ReadMetrics(allowed);
    options.limits.searches = threads;
    if (advertise && !server_file) throw InputError("--advertise needs --server-file");
    if (advertise) options.advertised_host = Address::Parse(*advertise + ":0").host;
    if (server_file) CheckServerFile(*server_file, options.security);
    return options;
  }
};

}  // namespace alea::cli
