#include "alea/training/run/capacity.h"

#include <algorithm>
#include <array>
#include <string>

#include "alea/core/eval/sparse_layers.h"
#include "alea/core/game/run_view.h"
#include "alea/core/util/text.h"
#include "alea/training/nets/net_kinds.h"

namespace alea {
namespace {

struct Tier {
  double least_positions;
  int width;
  SparseOptions net;
};

// docs/training.md lists them.
constexpr SparseOptions kFullNet = {.lean = false, .squared = true, .buckets = true};
constexpr std::array<Tier, 3> kTiers = {{
    {0, 128, {}},
    {4e6, 128, kFullNet},
    {9e6, 256, kFullNet},
}};

void TakeNetOf(const Model& model, const Encoding& encoding, Settings& settings) {
  const auto take = [&](const char* key, const auto& value) {
    const std::string text = fmt::format("{}", value);
    if (!settings.Add(key, {.text = text, .origin = "model " + model.info.id}) &&
        Lower(Settings(settings).Text(key, "")) != text) {
      settings.Fail(key, fmt::format("must be {}, as in the model to start from", text));
    }
  };
  const NetKind& kind = FindNetKind(model.info.architecture);
  const NetKind::Size size = kind.size_of(model);
  take("net.kind", kind.name);
  take("net.width", size.width);
  if (kind.most.blocks > 0) take("net.blocks", size.blocks);
  if (kind.name != sparse::kArchitecture) return;
  // Inputs and buckets can be added without changing any answer.
  const sparse::Shape shape = sparse::Shape::Of(model);
  take("net.activation", kActivationNames[shape.ceiling > 0 ? 1 : 0]);
  take("net.policy_width", shape.inner_width);
  if (shape.buckets > 0) take("net.buckets", true);
  if (encoding.lean_features > 0 && shape.counts.features > encoding.lean_features) {
    take("net.inputs", kInputNames[0]);
  }
}

bool IsSparse(Settings settings) {
  return Lower(settings.Text("net.kind", sparse::kArchitecture)) == sparse::kArchitecture;
}

}  // namespace

void ChooseTraining(double positions, const Variant& variant, Settings& settings) {
  const auto offer = [&](const char* key, const char* value) {
    settings.Add(key, {.text = value, .origin = "the game"});
  };
  const auto* run = variant.As<RunView>();
  const bool whole_runs = run != nullptr && run->Discount() > 0;
  const std::string bot(variant.DefaultAgent(Player::kBlack));
  // Monsters that learned too would soon let no hero see the deeper floors.
  if (whole_runs && !bot.empty() &&
      settings.Add("opponents.agents",
                   {.is_list = true, .items = {{.text = bot}}, .origin = "the game"})) {
    offer("opponents.share", "1");
  }
  if (!IsSparse(settings)) return;
  if (whole_runs) {
    offer("net.inputs", "all");
    offer("train.lambda", "0.9");
    // One action seldom moves a run's value by much.
    offer("train.value_weight", "60");
    // A run has a thousand positions, which all tell of one party.
    offer("window.min_positions", "100000");
  }
  // Without dice, what lies between a position and the result is mostly blunders, which cannot be
  // taken out of a target as luck can.
  if (variant.WidestRoll() == Rolls::kNone) {
    offer("train.lambda", "0.75");
    offer("train.decay_steps", "700");
    offer("train.reuse", "2");
  } else if (positions < kTiers[1].least_positions) {
    offer("train.lambda", "0.92");
  }
  // A young net learns its value through its policy. An old one gains more from the value itself,
  // whose errors are the smaller with dice.
  if (positions >= kTiers[2].least_positions) {
    offer("train.value_weight", variant.WidestRoll() == Rolls::kNone ? "30" : "60");
  }
}

void ChooseNet(double positions, const Encoding& encoding, const Model* start, Settings& settings) {
  if (start != nullptr) TakeNetOf(*start, encoding, settings);
  if (!IsSparse(settings)) return;
  const Tier& tier =
      *std::prev(std::ranges::upper_bound(kTiers, positions, {}, &Tier::least_positions));
  const auto offer = [&](const char* key, const auto& value) {
    settings.Add(key, {.text = fmt::format("{}", value), .origin = "the budget"});
  };
  offer("net.width", tier.width);
  offer("net.inputs", kInputNames[tier.net.lean ? 1 : 0]);
  offer("net.activation", kActivationNames[tier.net.squared ? 1 : 0]);
  offer("net.buckets", tier.net.buckets);
  offer("net.policy_width", tier.net.policy_width);
}

}  // namespace alea
