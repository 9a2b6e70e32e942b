#include <bit>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "alea/core/dice/fresh_seed.h"
#include "alea/core/game/outcome_text.h"
#include "alea/selfplay/records/stored_game.h"
#include "alea/tools/python/native/arrays.h"
#include "alea/tools/python/native/bindings.h"
#include "alea/tools/python/native/picture.h"
#include "alea/tools/python/native/state.h"

namespace alea::python {
namespace {

using nb::literals::operator""_a;

struct DescribedOutcome {
  std::string step;
  std::string description;
  std::optional<int> damage;
  Fraction odds;
};

uint64_t SeedOr(std::optional<uint64_t> seed) { return seed ? *seed : FreshSeed(); }

// NumPy's and PyTorch's integers will do, and a float will not.
int64_t Whole(nb::handle number) {
  const int64_t value = PyLong_AsLongLong(number.ptr());
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

size_t IndexIn(const State& state, nb::handle action) {
  return nb::isinstance<nb::str>(action) ? state.IndexOf(nb::cast<std::string_view>(action))
                                         : state.IndexOf(Whole(action));
}

size_t ApplyTo(State& state, nb::handle action, std::optional<int64_t> outcome) {
  return nb::isinstance<nb::str>(action) ? state.Apply(nb::cast<std::string_view>(action), outcome)
                                         : state.Apply(state.IndexOf(Whole(action)), outcome);
}

std::vector<DescribedOutcome> OutcomesOf(const State& state, nb::handle action) {
  const Position& position = state.position();
  const size_t index = IndexIn(state, action);
  OutcomeList outcomes;
  position.Outcomes(index, outcomes);
  std::vector<DescribedOutcome> described;
  for (const Branch& branch : outcomes) {
    const Outcome outcome = branch.outcome;
    described.push_back({FormatStep(position, {index, outcome}),
                         outcome == Outcome::None()
                             ? ""
                             : DescribeOutcome(position, outcome, state.game()->has_attacks()),
                         outcome.IsAttack() ? std::optional<int>(outcome.damage) : std::nullopt,
                         outcomes.Chance(branch)});
  }
  return described;
}

void BindOutcome(nb::module_& module) {
  using Self = const DescribedOutcome&;
  nb::class_<DescribedOutcome>(module, "Outcome")
      .def_ro("step", &DescribedOutcome::step)
      .def_ro("description", &DescribedOutcome::description)
      .def_ro("damage", &DescribedOutcome::damage)
      .def_prop_ro("probability", [](Self self) { return self.odds.ToDouble(); })
      .def_prop_ro("odds",
                   [](Self self) {
                     const nb::object fraction = nb::module_::import_("fractions").attr("Fraction");
                     return fraction(self.odds.numerator(), self.odds.denominator());
                   })
      .def("__repr__", [](Self self) {
        return fmt::format("<Outcome {}, odds {}>", self.step, self.odds.ToString());
      });
}

void BindStateFacts(nb::class_<State>& state) {
  using Self = const State&;
  state.def_prop_ro("game", &State::game)
      .def_prop_ro("to_act", [](Self self) { return Index(self.position().ToAct()); })
      .def_prop_ro("is_over", [](Self self) { return self.position().Judge().IsOver(); })
      .def_prop_ro("white_result",
                   [](Self self) -> std::optional<int> {
                     const Verdict verdict = self.position().Judge();
                     if (!verdict.IsOver()) return std::nullopt;
                     return static_cast<int>(WhiteValue(verdict.result));
                   })
      .def_prop_ro("reason", [](Self self) { return self.position().Judge().reason; })
      .def_prop_ro("text", [](Self self) { return self.position().Text(); })
      .def_prop_ro("start", [](Self self) { return self.start()->Text(); })
      .def_prop_ro("history", &State::History)
      .def_prop_ro("_dice", [](Self self) { return std::bit_cast<uint64_t>(self.dice()); })
      .def("__str__", [](Self self) { return self.position().Draw(false); })
      .def("__repr__", [](Self self) { return fmt::format("<State {}>", self.position().Text()); })
      .def("_repr_svg_",
           [](Self self) {
             return SvgOf(self.game()->variant().As<SceneView>()->SceneOf(self.position()));
           })
      .def("__hash__", [](Self self) { return self.position().Hash(); })
      .def(
          "__eq__",
          [](Self self, Self other) {
            return self.position().Hash() == other.position().Hash() &&
                   self.position().Judge().result == other.position().Judge().result &&
                   self.game()->variant().rules().toml == other.game()->variant().rules().toml &&
                   self.position().Text() == other.position().Text();
          },
          nb::is_operator());
}

void BindStateActions(nb::class_<State>& state) {
  using Self = const State&;
  state.def("copy", &State::Fork)
      .def("__copy__", &State::Fork)
      .def("__deepcopy__", [](Self self, nb::handle) { return self.Fork(); })
      .def("legal_actions",
           [](Self self) -> const std::vector<int>& { return self.Encoded().numbers; })
      .def("action_text",
           [](Self self, nb::handle action) {
             return self.position().ActionText(IndexIn(self, action));
           })
      .def("find_action",
           [](Self self, std::string_view text) {
             return self.Encoded().numbers[self.IndexOf(text)];
           })
      .def("outcomes", OutcomesOf)
      .def("apply", ApplyTo, "action"_a, "outcome"_a = nb::none())
      .def(
          "child",
          [](Self self, nb::handle action, std::optional<int64_t> outcome) {
            State child = self.Fork();
            ApplyTo(child, action, outcome);
            return child;
          },
          "action"_a, "outcome"_a = nb::none());
}

void BindStateArrays(nb::class_<State>& state) {
  using Self = const State&;
  state
      .def("planes",
           [](Self self) {
             const DenseGame& game = *self.game();
             Array<float> planes(game.PlanesSize());
             game.WritePlanes(self.Encoded().leaf.features, planes.data());
             return std::move(planes).ToNumpy({game.planes(), game.rows(), game.columns()});
           })
      .def("mask",
           [](Self self) {
             Array<bool> mask(self.game()->actions());
             self.game()->WriteMask(self.Encoded().numbers, mask.data());
             return std::move(mask).ToNumpy({self.game()->actions()});
           })
      .def("features",
           [](Self self) { return CopyToNumpy<int32_t>(self.Encoded().leaf.features); });
}

void BindVariant(nb::module_& module) {
  using Self = const DenseGame&;
  nb::class_<DenseGame>(module, "Variant")
      .def_prop_ro("name", [](Self self) { return self.variant().rules().name; })
      .def_prop_ro("toml", [](Self self) { return self.variant().rules().toml; })
      .def_prop_ro("plane_shape",
                   [](Self self) { return std::tuple(self.planes(), self.rows(), self.columns()); })
      .def_prop_ro("board_planes", &DenseGame::board_planes)
      .def_prop_ro("feature_count", [](Self self) { return self.places().size(); })
      .def_prop_ro("action_count", &DenseGame::actions)
      .def_prop_ro("action_grid",
                   [](Self self) {
                     return std::tuple(self.action_shape().origins, self.action_shape().targets);
                   })
      .def("__hash__",
           [](Self self) { return std::hash<std::string>()(self.variant().rules().toml); })
      .def(
          "__eq__",
          [](Self self, Self other) {
            return self.variant().rules().toml == other.variant().rules().toml;
          },
          nb::is_operator())
      .def_prop_ro("_warnings", [](Self self) { return self.variant().warnings(); })
      .def("__repr__",
           [](Self self) { return fmt::format("<Variant {}>", self.variant().rules().name); })
      .def(
          "new_state",
          [](const GamePointer& self, std::optional<uint64_t> seed, uint64_t index) {
            seed = SeedOr(seed);
            return State(self, StartOf(self->variant(), *seed, index),
                         Rng::For(*seed, index, Stream::kDice));
          },
          "seed"_a = nb::none(), "index"_a = 0)
      .def(
          "parse",
          [](const GamePointer& self, std::string_view text, std::optional<uint64_t> seed) {
            return State(self, self->variant().Parse(text),
                         Rng::For(SeedOr(seed), 0, Stream::kDice));
          },
          "text"_a, "seed"_a = nb::none())
      .def("_restore", [](const GamePointer& self, std::string_view start, uint64_t dice) {
        return State(self, self->variant().Parse(start), Rng(dice));
      });
}

}  // namespace

void BindGames(nb::module_& module) {
  BindOutcome(module);
  nb::class_<State> state(module, "State");
  BindVariant(module);
  BindStateFacts(state);
  BindStateActions(state);
  BindStateArrays(state);
  module.def("load_game", [](const std::string& game, const std::vector<std::string>& overrides) {
    return std::make_shared<DenseGame>(LoadGameOrStored(game, overrides));
  });
  module.def("load_rules", [](const std::string& toml) {
    return std::make_shared<DenseGame>(LoadLocalRules(toml, "stored rules"));
  });
}

}  // namespace alea::python
