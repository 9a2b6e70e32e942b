#include "alea/core/eval/model_choice.h"

#include <string_view>
#include <tuple>
#include <vector>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/text.h"

namespace alea {
namespace {

// The lines that bear on what a position is worth. Stored rules have one line for each key.
std::vector<std::string_view> RulesOfPlay(const RuleSet& rules) {
  std::vector<std::string_view> lines;
  std::string_view table;
  for (const std::string_view line : Split(rules.toml, '\n')) {
    if (line.starts_with('[')) table = line;
    const bool ignored = line.empty() || table == "[setup]" || table == "[board]" ||
                         (table.empty() && line.starts_with("name =")) ||
                         (table == "[rules]" && line.starts_with("max_plies ="));
    if (!ignored) lines.push_back(line);
  }
  return lines;
}

bool LearnedLike(const ModelInfo& model, const Variant& variant) {
  const RuleSet& rules = variant.rules();
  // A net of single episodes saves nothing for the rest of a run.
  return model.Reads(variant.encoding()) && PlayAlike(model.rules, rules) &&
         (model.rules.setup == rules.setup || variant.As<RunView>() == nullptr);
}

}  // namespace

bool PlayAlike(const RuleSet& a, const RuleSet& b) {
  return a.combat == b.combat && RulesOfPlay(a) == RulesOfPlay(b);
}

std::optional<size_t> DefaultModel(std::span<const ModelInfo> models, const Variant& variant,
                                   bool only_sparse) {
  const auto fit = [&](const ModelInfo& model) {
    return std::tuple(!model.built_in, model.rules.toml == variant.rules().toml,
                      model.rules.setup == variant.rules().setup);
  };
  std::optional<size_t> best;
  for (size_t i = 0; i < models.size(); ++i) {
    if (only_sparse && models[i].architecture != sparse::kArchitecture) continue;
    if ((!best || fit(models[i]) > fit(models[*best])) && LearnedLike(models[i], variant)) best = i;
  }
  return best;
}

}  // namespace alea
