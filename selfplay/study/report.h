#pragma once

// A study's files. Names come from users, and stay text in each.

#include <span>
#include <string>

#include "alea/selfplay/study/findings.h"

namespace alea {

// One page, which loads nothing.
std::string StudyHtml(std::span<const Findings> variants, uint64_t seed);

// A line for each figure.
std::string StudyCsv(std::span<const Findings> variants);

// Each variant's shares of the variance, from the setup and from the dice.
std::string ChanceSvg(std::span<const Findings> variants);

}  // namespace alea
