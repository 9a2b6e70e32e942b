#include "alea/tools/python/native/python_net.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <utility>
#include <vector>

#include <fmt/ranges.h>

#include "alea/core/util/error.h"
#include "alea/tools/python/native/arrays.h"

namespace alea::python {
namespace {

InputArray<float> Shaped(nb::handle answer, const char* name, const std::vector<size_t>& wanted) {
  const auto array = nb::cast<InputArray<float>>(answer);
  const std::vector<size_t> shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
  if (shape == wanted) return array;
  throw InputError("the evaluator's {} have the shape [{}], not [{}]", name, fmt::join(shape, ", "),
                   fmt::join(wanted, ", "));
}

void AddValues(nb::handle answer, size_t count, Predictions& predictions) {
  const InputArray<float> values = Shaped(answer, "values", {count});
  for (const float value : std::span(values.data(), count)) {
    if (std::isnan(value)) throw InputError("the evaluator gave a value that is NaN");
    if (std::abs(value) > 1.001f) {
      throw InputError("the evaluator gave the value {}, which is not from -1 to 1", value);
    }
    predictions.mover_values.push_back(std::clamp(value, -1.0f, 1.0f));
  }
}

void CheckLogits(const Predictions& predictions) {
  for (const float logit : predictions.logits) {
    if (std::isfinite(logit)) continue;
    throw InputError("the evaluator gave a legal action a logit that is {}",
                     std::isnan(logit) ? "NaN" : "infinite");
  }
}

void EvaluatePlanes(const DenseGame& game, nb::handle function, Host& host, const LeafBatch& leaves,
                    Predictions& predictions) {
  std::vector<int> numbers;
  game.Number(leaves, numbers);
  // A server's leaves come from outside.
  const auto is_action = [&](int n) { return n >= 0 && std::cmp_less(n, game.actions()); };
  if (!std::ranges::all_of(numbers, is_action)) {
    throw InputError("the leaves hold an action that the game does not have");
  }
  // This bounds the memory of the planes and the logits.
  constexpr size_t kMostAtOnce = 2048;
  predictions.mover_values.clear();
  predictions.logits.clear();
  for (size_t first = 0; first < leaves.size(); first += kMostAtOnce) {
    const size_t count = std::min(kMostAtOnce, leaves.size() - first);
    Array<float> planes(count * game.PlanesSize());
    for (size_t i = 0; i < count; ++i) {
      game.WritePlanes(leaves.FeaturesOf(first + i), planes.data() + i * game.PlanesSize());
    }
    host.Call([&] {
      const nb::object answer =
          function(std::move(planes).ToNumpy({count, game.planes(), game.rows(), game.columns()}));
      AddValues(answer[0], count, predictions);
      const InputArray<float> logits = Shaped(answer[1], "logits", {count, game.actions()});
      for (size_t i = 0; i < count; ++i) {
        const float* row = logits.data() + i * game.actions();
        while (predictions.logits.size() < leaves.key_starts[first + i + 1]) {
          predictions.logits.push_back(row[numbers[predictions.logits.size()]]);
        }
      }
      CheckLogits(predictions);
    });
  }
}

void EvaluateLeaves(nb::handle function, const LeafBatch& leaves, Predictions& predictions) {
  const auto column = [&](uint16_t PolicyKey::* part) {
    return CopyToNumpy<uint16_t>(std::views::transform(leaves.keys, part));
  };
  const nb::object answer =
      function(CopyToNumpy<uint16_t>(leaves.features), CopyToNumpy<int64_t>(leaves.feature_starts),
               column(&PolicyKey::slot), column(&PolicyKey::action_class),
               CopyToNumpy<int64_t>(leaves.key_starts),
               nb::arg("second_slots") = column(&PolicyKey::second_slot),
               nb::arg("second_classes") = column(&PolicyKey::second_class));
  predictions.mover_values.clear();
  AddValues(answer[0], leaves.size(), predictions);
  const InputArray<float> logits = Shaped(answer[1], "logits", {leaves.keys.size()});
  predictions.logits.assign(logits.data(), logits.data() + logits.size());
  CheckLogits(predictions);
}

}  // namespace

std::shared_ptr<const Net> NetOnPlanes(const GamePointer& game, nb::handle function,
                                       Host* const& host) {
  const Encoding& encoding = game->variant().encoding();
  // Nothing is known of its weights, so no two such nets may pass for the same.
  const ModelInfo info = {.id = fmt::format("python-{:08x}", std::random_device()()),
                          .architecture = "python",
                          .encoding = encoding.name,
                          .encoding_version = encoding.version,
                          .rules = game->variant().rules()};
  return std::make_shared<DelegatingNet>(
      info, encoding, [game, function, &host](const LeafBatch& leaves, Predictions& predictions) {
        EvaluatePlanes(*game, function, *host, leaves, predictions);
      });
}

std::shared_ptr<const Net> NetOnLeaves(const ModelInfo& info, const Encoding& encoding,
                                       nb::handle function, Host* const& host) {
  return std::make_shared<DelegatingNet>(
      info, encoding, [function, &host](const LeafBatch& leaves, Predictions& predictions) {
        host->Call([&] { EvaluateLeaves(function, leaves, predictions); });
      });
}

}  // namespace alea::python
