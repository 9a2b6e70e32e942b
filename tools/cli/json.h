#pragma once

#include <cmath>
#include <string>

#include <nlohmann/json.hpp>

#include "alea/core/game/verdict.h"
#include "alea/tools/cli/output.h"

namespace alea::cli {

using Json = nlohmann::ordered_json;

inline std::string JsonLine(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline void PrintJson(const Json& json) { WriteOutput(JsonLine(json)); }

// To six places, which is all that a float's value holds.
inline double Rounded(double value) { return std::round(value * 1e6) / 1e6 + 0.0; }

inline Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

// "white", "black", "draw" or null.
inline Json ResultJson(Result result) {
  return result == Result::kUnfinished ? Json() : Json(Name(result));
}

}  // namespace alea::cli
