#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "alea/core/eval/model.h"
#include "alea/core/game/encoding.h"
#include "alea/service/rpc/endpoint.h"
#include "alea/v1/self_play_service.pb.h"

namespace alea {

namespace v1 {
class Analysis;
class StreamAnalysisRequest;
}  // namespace v1

// Calls a server. Thread-safe. Calls throw `Unreachable`, `Busy`, `InputError` when the server
// refuses the request, or `Error`. A `stop` cancels its call, which then throws `Unreachable`.
//
// After an `Unreachable` the next call finds the server and connects afresh, since a connection
// that has been through an outage may take minutes to notice its end.
class Client {
 public:
  explicit Client(Endpoint endpoint);
  ~Client();

  // The default comes first, and then stays on offer under its id.
  std::vector<ModelInfo> ListModels() const;
  // An empty id means the default of the moment.
  Model FetchModel(const std::string& id = "", const std::stop_token& stop = {}) const;
  void Evaluate(const LeafBatch& leaves, Predictions& predictions, const std::string& id = "",
                const std::stop_token& stop = {}) const;
  // `hear` gets each report, and then the result.
  void Analyse(const v1::StreamAnalysisRequest& request,
               const std::function<void(const v1::Analysis&)>& hear,
               const std::stop_token& stop = {}) const;

  v1::FetchWorkResponse FetchWork(const v1::FetchWorkRequest& request,
                                  const std::stop_token& stop = {}) const;
  v1::SubmitGamesResponse SubmitGames(const v1::SubmitGamesRequest& request,
                                      const std::stop_token& stop = {}) const;

 private:
  struct Connection;

  std::shared_ptr<const Connection> Connect() const;
  // Returns the server's address, for messages.
  template <typename Rpc>
  std::string Call(int limit_seconds, const std::stop_token& stop, Rpc rpc) const;

  const Endpoint endpoint_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Connection> connection_;
};

// Runs `call` again while the server is busy, for a minute, or away, for three seconds. It returns
// early on `stop`.
void Persist(const std::function<void()>& call, const std::stop_token& stop = {});

}  // namespace alea
