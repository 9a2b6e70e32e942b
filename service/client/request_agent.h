#pragma once

#include <string>
#include <string_view>

#include "alea/core/game/variant.h"
#include "alea/core/rules/settings.h"
#include "alea/service/rpc/limits.h"

namespace alea {

// An agent as it travels in a request.
struct RequestAgent {
  std::string kind;
  // "key=value,...", in lower case.
  std::string keys;
  bool has_eval = false;
  // It is plain UCT, whose own evaluator is the rollout.
  bool rolls_out = false;
  bool transfer = false;

  // Reads those of `keys` that a request may have, and leaves the rest.
  static RequestAgent Read(std::string_view kind, Settings& keys);
  // For a server. Throws `InputError` for an agent that could name a file, a command or a host, and
  // for a budget above `limits`.
  static RequestAgent Check(std::string_view text, const Variant& variant, const Limits& limits);

  std::string Text() const { return keys.empty() ? kind : kind + ':' + keys; }
};

}  // namespace alea
