#include "alea/service/client/model_choice.h"

#include <cstdint>

#include "alea/core/eval/sparse_net.h"
#include "alea/core/util/error.h"

namespace alea {
namespace {

enum class Fit : uint8_t { kNone, kSameInputs, kSameSetup, kSameRules };

Fit FitOf(const ModelInfo& model, const Variant& variant) {
  try {
    model.CheckFits(variant, false);
  } catch (const InputError&) {
    return Fit::kNone;
  }
  if (model.rules.toml == variant.rules().toml) return Fit::kSameRules;
  return model.rules.setup == variant.rules().setup ? Fit::kSameSetup : Fit::kSameInputs;
}

// Among those that fit better than `floor`.
std::optional<size_t> Best(std::span<const ModelInfo> models, const Variant& variant, Fit floor,
                           bool only_sparse) {
  std::optional<size_t> best;
  for (size_t i = 0; i < models.size(); ++i) {
    const Fit fit = FitOf(models[i], variant);
    if (fit <= floor || (only_sparse && models[i].architecture != sparse::kArchitecture)) continue;
    best = i;
    floor = fit;
  }
  return best;
}

}  // namespace

std::optional<size_t> BestFit(std::span<const ModelInfo> models, const Variant& variant) {
  return Best(models, variant, Fit::kNone, /*only_sparse=*/false);
}

std::optional<size_t> DefaultModel(std::span<const ModelInfo> models, const Variant& variant,
                                   const RequestAgent& agent) {
  if (agent.has_eval || agent.rolls_out || agent.kind == "random") return std::nullopt;
  // A net of single battles saves nothing for the rest of a run, and minimax cannot wait for
  // batches.
  return Best(models, variant, variant.HasEpisodes() ? Fit::kSameInputs : Fit::kNone,
              /*only_sparse=*/agent.kind == "minimax");
}

}  // namespace alea
