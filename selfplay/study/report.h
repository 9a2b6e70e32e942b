#pragma once

// A study's files. Names come from users, and stay text in each.

#include <span>
#include <string>

#include "alea/selfplay/study/findings.h"

namespace alea {

struct StudyPage {
  std::span<const Findings> variants;
  // Well-known games, which stand beside the others in the plots of their figures.
  std::span<const Findings> references;
  uint64_t seed = 0;
  // Markup that comes before the verdict, and after it.
  std::string preface;
  std::string supplement;
};

// One page, which loads nothing.
std::string StudyHtml(const StudyPage& page);

// A line for each figure.
std::string StudyCsv(std::span<const Findings> variants);

// Each variant's shares of the variance, from the setup and from the dice.
std::string ChanceSvg(std::span<const Findings> variants);

}  // namespace alea
