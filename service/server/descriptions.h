#pragma once

// Positions and what search finds in them, as the service's messages.

#include <span>

#include "alea/core/game/scene.h"
#include "alea/core/search/request.h"
#include "alea/selfplay/review/review.h"
#include "alea/v1/analysis_service.pb.h"

namespace alea {

v1::State StateOf(const Position& position);
v1::Scene ToProto(const Scene& scene);
v1::PlyReview ToProto(const PlyReview& review);

// All of it but the position that follows.
void DescribeBranch(const Position& position, size_t action, const OutcomeList& outcomes,
                    const Branch& branch, bool has_attacks, v1::ActionOutcome& message);

v1::Analysis AnalysisOf(const Position& position, const Decision& decision,
                        std::span<const Line> lines, bool is_brief = false);
v1::AttackAnalysis AttackAnalysisOf(const Position& position, const Appraisal& attack,
                                    bool has_attacks);

}  // namespace alea
