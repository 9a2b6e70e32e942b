#pragma once

// The figures of a study, as the aims of a search.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "alea/core/game/variant.h"
#include "alea/selfplay/balance/balance.h"
#include "alea/selfplay/study/findings.h"

namespace alea {

inline constexpr size_t kMostTargets = 8;

struct Target {
  Topic topic;
  std::string subject;
  Aim aim;

  // Reads FIGURE=VALUE or FIGURE.SUBJECT=VALUE. Throws `InputError`.
  static Target Parse(std::string_view text, const Variant& variant);

  // Such as "white_score.adjusted".
  std::string Name() const;
  Unit unit() const { return InfoOf(topic).unit; }
  // For a piece that each colour has its own value of, their mean.
  std::optional<Figure> FigureIn(std::span<const Figure> figures) const;
  SampleMean ReadingIn(std::span<const Figure> figures) const;
  bool IsMetBy(std::span<const Figure> figures) const;
};

}  // namespace alea
