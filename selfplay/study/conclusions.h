#pragma once

// A study's verdict, in plain sentences. docs/studies.md gives the thresholds.

#include <string>
#include <string_view>
#include <vector>

#include "alea/selfplay/study/findings.h"

namespace alea {

// The answer where the intervals allow more than one.
inline constexpr std::string_view kTooFewGames = "too-few-games";

struct Conclusion {
  // For programs, such as "fairness" and "favours-white".
  std::string_view question;
  std::string answer;
  // For people, with the evidence.
  std::string text;
};

std::vector<Conclusion> ConclusionsOf(const Findings& findings);

}  // namespace alea
