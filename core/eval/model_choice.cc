#include "alea/core/eval/model_choice.h"

#include <cstdint>
#include <string_view>
#include <vector>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

enum class Likeness : uint8_t { kNone, kSamePlay, kSameSetup, kSameRules };

// The lines that bear on what a position is worth. Stored rules have one line for each key.
std::vector<std::string_view> RulesOfPlay(const RuleSet& rules) {
  std::vector<std::string_view> lines;
  std::string_view table;
  for (const std::string_view line : Split(rules.toml, '\n')) {
    if (line.starts_with('[')) table = line;
    const bool ignored = line.empty() || table == "[setup]" ||
                         (table.empty() && line.starts_with("name =")) ||
                         (table == "[rules]" && line.starts_with("max_plies ="));
    if (!ignored) lines.push_back(line);
  }
  return lines;
}

Likeness LikenessOf(const ModelInfo& model, const Variant& variant) {
  const RuleSet& rules = variant.rules();
  if (!model.Reads(variant.encoding()) || model.rules.combat != rules.combat) {
    return Likeness::kNone;
  }
  if (model.rules.toml == rules.toml) return Likeness::kSameRules;
  if (RulesOfPlay(model.rules) != RulesOfPlay(rules)) return Likeness::kNone;
  if (model.rules.setup == rules.setup) return Likeness::kSameSetup;
  // A net of single episodes saves nothing for the rest of a run.
  return variant.As<RunView>() != nullptr ? Likeness::kNone : Likeness::kSamePlay;
}

}  // namespace

std::optional<size_t> DefaultModel(std::span<const ModelInfo> models, const Variant& variant,
                                   bool only_sparse) {
  std::optional<size_t> best;
  Likeness closest = Likeness::kNone;
  for (size_t i = 0; i < models.size(); ++i) {
    if (only_sparse && models[i].architecture != sparse::kArchitecture) continue;
    const Likeness likeness = LikenessOf(models[i], variant);
    if (likeness <= closest) continue;
    best = i;
    closest = likeness;
  }
  return best;
}

}  // namespace alea
