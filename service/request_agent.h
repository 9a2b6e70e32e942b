#pragma once

#include <array>
#include <string>
#include <string_view>

#include "alea/core/game/variant.h"
#include "alea/service/limits.h"

namespace alea {

// The keys that a request's agent may have. A key that is not listed is refused, so a new one that
// takes a path, or spends the server's threads or memory, is safe until someone adds it here.
inline constexpr std::array<std::string_view, 15> kRequestKeys = {
    "depth",       "nodes", "sims",  "ms",     "eval",  "transfer", "plain",     "prune",
    "exploration", "scale", "noise", "policy", "reuse", "batch",    "considered"};

// An agent that came over the network, known to name no file, command or host.
struct RequestAgent {
  std::string kind;
  // "key=value,...", in lower case.
  std::string keys;
  bool has_eval = false;
  bool transfer = false;

  // Throws `InputError` for any other, and for a budget above `limits`.
  static RequestAgent Check(std::string_view text, const Variant& variant, const Limits& limits);

  std::string Text() const { return kind + ':' + keys; }
};

}  // namespace alea
