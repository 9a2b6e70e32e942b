#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "alea/core/util/error.h"
#include "alea/selfplay/records/game_record.h"
#include "alea/selfplay/records/record_writer.h"
#include "alea/tools/python/native/arrays.h"
#include "alea/tools/python/native/bindings.h"
#include "alea/tools/python/native/state.h"
#include "alea/training/targets/targets.h"

namespace alea::python {
namespace {

using Policy = std::map<int64_t, float>;

v1::Game GameIn(const nb::bytes& message) {
  v1::Game game;
  if (!game.ParseFromString({message.c_str(), message.size()})) {
    throw InputError("the record is malformed");
  }
  return game;
}

Decision DecisionOf(const DenseGame& game, const Position& position, float white_value,
                    const Policy& policy) {
  if (!(std::abs(white_value) <= 1)) throw InputError("{} is not from -1 to 1", white_value);
  float total = 0;
  for (const float weight : std::views::values(policy)) {
    if (!std::isfinite(weight) || weight < 0)
      throw InputError("a policy has the weight {}", weight);
    total += weight;
  }
  if (total == 0) throw InputError("a policy has no weight");
  EncodedPosition encoded;
  encoded.Assign(game, position);
  Decision decision = {.white_value = white_value};
  decision.reports.resize(encoded.numbers.size());
  for (const auto& [action, weight] : policy) {
    decision.reports[FindNumber(encoded.numbers, action, position)].policy = weight / total;
  }
  return decision;
}

// The two lists are empty, or have an entry for each ply.
nb::bytes RecordOf(const State& state, const std::vector<float>& white_values,
                   const std::vector<Policy>& policies) {
  const size_t plies = state.steps().size();
  if (!state.position().Judge().IsOver()) throw InputError("the game is not over");
  if (white_values.size() != policies.size() || (!policies.empty() && policies.size() != plies)) {
    throw InputError("the game has {} plies, but there are {} values and {} policies", plies,
                     white_values.size(), policies.size());
  }
  v1::Game game;
  game.set_start(state.start()->Text());
  const std::unique_ptr<Position> position = state.start()->Clone();
  for (size_t ply = 0; ply < plies; ++ply) {
    const Step step = state.steps()[ply];
    AppendStep(*position, step, game);
    if (!policies.empty()) {
      AppendSearch(*position,
                   DecisionOf(*state.game(), *position, white_values[ply], policies[ply]), 0, game);
    }
    position->Apply(step.action, step.outcome);
  }
  FinishGame(position->Judge(), game);
  const std::string message = game.SerializeAsString();
  return nb::bytes(message.data(), message.size());
}

nb::tuple TargetsOf(const DenseGame& game, const nb::bytes& message, float lambda) {
  const Samples samples = SamplesOf(game.variant(), GameIn(message), lambda);
  const LeafBatch& leaves = samples.leaves;
  std::vector<int> numbers;
  game.Number(leaves, numbers);
  const auto place = [&](uint16_t feature) { return game.places()[feature]; };
  return nb::make_tuple(CopyToNumpy<int32_t>(std::views::transform(leaves.features, place)),
                        CopyToNumpy<int64_t>(leaves.feature_starts), CopyToNumpy<int32_t>(numbers),
                        CopyToNumpy<int64_t>(leaves.key_starts), CopyToNumpy<float>(samples.policy),
                        CopyToNumpy<float>(samples.mover_values));
}

void AddChecked(RecordWriter& writer, const DenseGame& game, const nb::bytes& message) {
  v1::Game record = GameIn(message);
  Replay(game.variant(), record);
  writer.Add(game.variant().rules(), std::move(record));
}

}  // namespace

void BindRecords(nb::module_& module) {
  module.def("record_of", RecordOf);
  module.def("targets_of", TargetsOf);
  nb::class_<RecordWriter>(module, "RecordWriter")
      .def(nb::init<const std::string&>())
      .def("add", AddChecked)
      .def("sync", &RecordWriter::Sync);
}

}  // namespace alea::python
