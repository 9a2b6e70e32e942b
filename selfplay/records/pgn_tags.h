#pragma once

// The PGN tags that stand for a record's own fields.

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "alea/core/util/text.h"

namespace alea::pgn {

// By `Result`.
inline constexpr std::array<std::string_view, 4> kResults = {"*", "1-0", "0-1", "1/2-1/2"};
inline constexpr std::string_view kSeedTag = "AleaSeed";
inline constexpr std::string_view kIndexTag = "AleaIndex";
inline constexpr std::string_view kReasonTag = "AleaReason";
inline constexpr std::string_view kWhiteModelTag = "AleaWhiteModel";
inline constexpr std::string_view kBlackModelTag = "AleaBlackModel";
inline constexpr std::string_view kWhiteEvaluatorTag = "AleaWhiteEvaluator";
inline constexpr std::string_view kBlackEvaluatorTag = "AleaBlackEvaluator";

// These come from the record's own fields, so an imported game does not store them as tags.
inline bool IsDerivedTag(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames = {"white",   "black", "result",
                                                      "variant", "fen",   "setup"};
  return Lower(name).starts_with("alea") || std::ranges::count(kNames, Lower(name)) > 0;
}

}  // namespace alea::pgn
