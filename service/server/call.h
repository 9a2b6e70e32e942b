#pragma once

// Calls and their handlers, apart from the transport that carries them.

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <google/protobuf/message.h>

#include "alea/service/rpc/call_errors.h"
#include "alea/service/server/caller.h"

namespace alea {

// One call, as its handler sees it. Reads and writes block, and only one is made at a time.
class Call {
 public:
  using Message = google::protobuf::Message;

  virtual ~Call() = default;

  // False at the end of the requests. Throws `InputError` for a malformed or oversized one.
  virtual bool ReadNext(Message& request) = 0;
  // False if the caller has gone.
  virtual bool Write(const Message& response) = 0;
  // The response travels with the call's status, once the handler has returned.
  virtual void WriteLast(const Message& response) = 0;
  // Makes a read on another thread return.
  virtual void Cancel() = 0;
  virtual const Caller& caller() const = 0;
  // The caller's address, for the log.
  virtual std::string Peer() const = 0;

  // For a call that has one request.
  void Read(Message& request) {
    if (ReadNext(request)) return;
    if (caller().is_gone()) throw Unreachable("the call ended before its request arrived");
    throw InputError("the call needs a {}", request.GetTypeName());
  }
};

struct Method {
  std::string_view name;
  // The token that may only query is not enough.
  bool submits = false;
  // A stream with no end of its own. These have their own limit, so that they cannot crowd out
  // the other calls.
  bool endless = false;
  bool is_unary = false;
  // Thread-safe. `Admission` turns what it throws into a status.
  std::function<void(Call&)> handler;
};

// The methods of one service.
struct MethodTable {
  // Such as "alea.v1.RulesService".
  std::string service;
  std::vector<Method> methods;

  void Add(Method method, std::function<void(Call&)> handler) {
    method.handler = std::move(handler);
    methods.push_back(std::move(method));
  }

  // For one request and one response. `answer` takes the request and the caller.
  template <typename Request, typename Answer>
  void AddUnary(Method method, Answer answer) {
    method.is_unary = true;
    Add(std::move(method), [answer](Call& call) {
      Request request;
      call.Read(request);
      call.WriteLast(answer(request, call.caller()));
    });
  }
};

// A path is like "/alea.v1.RulesService/NewGame". `tables` must outlive the map.
inline std::map<std::string, const Method*> MethodsByPath(std::span<const MethodTable> tables) {
  std::map<std::string, const Method*> paths;
  for (const auto& [service, methods] : tables) {
    for (const Method& method : methods)
      paths[fmt::format("/{}/{}", service, method.name)] = &method;
  }
  return paths;
}

}  // namespace alea
