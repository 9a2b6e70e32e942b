#pragma once

// What each item, spell and unit of a run does, from the same seeds with it and without.

#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "alea/core/game/run_view.h"
#include "alea/selfplay/study/study.h"

namespace alea {

Topic TopicOf(const Trial& trial);

// For each trial and each seed, the score with it less the score without. Gives each trial's mean.
// A few seeds that happen to agree prove little, so the spread of all trials tempers that of each.
std::vector<Estimate> TrialEffects(std::span<const std::vector<double>> differences);

// Adds a figure to `findings` for each of `trials`, or names it as untested. `count` hears of each
// game. False if interrupted.
bool RunTrials(const Study& study, const AgentSpec& hero, std::span<const Trial> trials,
               const std::stop_token& stop, Findings& findings, const std::function<void()>& count);

}  // namespace alea
