#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/ranges.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>

#include "alea/core/util/error.h"
#include "alea/tools/python/native/arrays.h"
#include "alea/tools/python/native/bindings.h"
#include "alea/tools/python/native/python_agent.h"
#include "alea/tools/python/native/vector_env.h"

namespace alea::python {
namespace {

// Gives each call of a `VectorEnv` new arrays to fill, and lets go of the GIL meanwhile.
class BoundVectorEnv {
 public:
  BoundVectorEnv(const GamePointer& game, size_t count, int threads, bool is_sparse,
                 std::shared_ptr<PythonAgent> opponent, std::optional<int> side)
      : opponent_(std::move(opponent)), is_sparse_(is_sparse) {
    if (opponent_) game->CheckSame(*opponent_->game(), "opponent");
    env_.emplace(
        game, VectorEnv::Options{count, threads, opponent_ ? &opponent_->spec() : nullptr,
                                 side ? std::optional(static_cast<Player>(*side)) : std::nullopt});
  }
  BoundVectorEnv(const BoundVectorEnv&) = delete;
  BoundVectorEnv& operator=(const BoundVectorEnv&) = delete;
  ~BoundVectorEnv() {
    env_.reset();
    EndIdleThreads();
  }

  nb::tuple Reset(uint64_t seed) {
    return Fill([&](const auto& output, const auto& stop) { env_->Reset(seed, output, stop); });
  }

  nb::tuple Step(const InputArray<int64_t>& given) {
    if (given.ndim() != 1 || given.size() != env_->size()) {
      throw InputError("the actions have the shape [{}], not [{}]",
                       fmt::join(given.shape_ptr(), given.shape_ptr() + given.ndim(), ", "),
                       env_->size());
    }
    const std::span actions(given.data(), given.size());
    return Fill([&](const auto& output, const auto& stop) { env_->Step(actions, output, stop); });
  }

  nb::object RandomActions() {
    const Lease lease(is_busy_, "environment");
    Array<int64_t> actions(env_->size());
    for (size_t i = 0; i < env_->size(); ++i) actions.data()[i] = env_->RandomActionAt(i);
    return std::move(actions).ToNumpy({env_->size()});
  }

  State StateAt(size_t place) {
    const Lease lease(is_busy_, "environment");
    return env_->StateAt(place);
  }

 private:
  template <typename Work>
  nb::tuple Fill(const Work& work) {
    const Lease lease(is_busy_, "environment");
    const DenseGame& game = env_->game();
    const size_t count = env_->size();
    const size_t planes_each = is_sparse_ ? 0 : game.planes();
    Array<float> planes(count * planes_each * game.rows() * game.columns());
    Array<bool> masks(count * game.actions());
    Array<int8_t> to_act(count);
    Array<float> rewards(count);
    Array<bool> dones(count);
    const VectorEnv::Output output = {is_sparse_ ? nullptr : planes.data(), masks.data(),
                                      to_act.data(), rewards.data(), dones.data()};
    if (opponent_) {
      Host host;
      const PythonAgent::Engagement engaged(*opponent_, host);
      host.Run([&](const std::stop_token& stop) { work(output, stop); });
    } else {
      const WithoutGil released;
      work(output, std::stop_token());
    }

    std::vector<uint16_t> features;
    std::vector<size_t> starts = {0};
    for (size_t i = 0; is_sparse_ && i < count; ++i) {
      const std::span<const uint16_t> own = env_->FeaturesAt(i);
      features.insert(features.end(), own.begin(), own.end());
      starts.push_back(features.size());
    }
    return nb::make_tuple(
        std::move(planes).ToNumpy({count, planes_each, game.rows(), game.columns()}),
        std::move(masks).ToNumpy({count, game.actions()}), std::move(to_act).ToNumpy({count}),
        std::move(rewards).ToNumpy({count}), std::move(dones).ToNumpy({count}),
        CopyToNumpy<int64_t>(features), CopyToNumpy<int64_t>(starts));
  }

  const std::shared_ptr<PythonAgent> opponent_;
  const bool is_sparse_;
  std::optional<VectorEnv> env_;
  bool is_busy_ = false;
};

}  // namespace

void BindVectorEnv(nb::module_& module) {
  nb::class_<BoundVectorEnv>(module, "VectorEnv")
      .def(nb::init<const GamePointer&, size_t, int, bool, std::shared_ptr<PythonAgent>,
                    std::optional<int>>(),
           nb::arg("game"), nb::arg("count"), nb::arg("threads"), nb::arg("sparse"),
           nb::arg("opponent").none(), nb::arg("side").none())
      .def("reset", &BoundVectorEnv::Reset)
      .def("step", &BoundVectorEnv::Step)
      .def("random_actions", &BoundVectorEnv::RandomActions)
      .def("state", &BoundVectorEnv::StateAt);
}

}  // namespace alea::python
