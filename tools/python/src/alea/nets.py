"""Alea's models as PyTorch modules. docs/formats.md gives the formulas."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from importlib import resources
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from alea._files import StrPath
from alea.errors import InputError
from alea.leaves import Leaves, starts_of
from alea.model import Model


def _table(name: str) -> Any:
    return json.loads(resources.files("alea").joinpath(name).read_text())


# The terms of each layer, as core/eval/sparse_layers.h lists them.
_SPARSE_TERMS = _table("sparse_layers.json")
# The sizes of the inputs that do not depend on the rules. A model may know fewer of them.
_ENCODINGS = _table("encodings.json")


class Net(nn.Module, ABC):
    """A model's weights under the names that they have in its file. It starts in `eval` mode."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        for name, array in model.weights.items():
            if name.startswith(("grid.", "shape.")):
                continue
            *path, last = name.split(".")
            owner: nn.Module = self
            for part in path:
                if part not in dict(owner.named_children()):
                    owner.add_module(part, nn.Module())
                owner = owner.get_submodule(part)
            if last.startswith("running_"):
                owner.register_buffer(last, torch.tensor(array))
            else:
                owner.register_parameter(last, nn.Parameter(torch.tensor(array)))
        self.eval()

    @abstractmethod
    def forward(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        """Each position's value for its player to act, and each legal action's logit."""

    def to_model(self) -> Model:
        """The present weights, ready for `Model.save`."""
        weights = {
            name: tensor.to("cpu", torch.float32, copy=True).numpy()
            for name, tensor in self.state_dict().items()
        }
        return self._model.with_weights(self._model.weights | weights)

    def _known(self, leaves: Leaves, features: str, slots: str) -> Leaves:
        """The leaves without the inputs that came after this model's."""
        tensors = {"features": features, "slots": slots, "classes": "policy.class"}
        own = {kind: len(self._model.weights[name]) for kind, name in tensors.items()}
        newest = _ENCODINGS.get(self._model.metadata["encoding"], dict.fromkeys(own, math.inf))
        limits = [(leaves.slots, own["slots"]), (leaves.classes, own["classes"])]
        limits += [
            (indices, max(own[kind], newest[kind]))
            for kind, indices in zip(
                own, (leaves.features, leaves.second_slots, leaves.second_classes), strict=True
            )
        ]
        # On a GPU, an index out of range would be a crash with no message.
        if any(indices.size and indices.max() >= limit for indices, limit in limits):
            raise InputError(f"the positions are not in the encoding of model {self._model.id}")
        kept = leaves.features < own["features"]
        return replace(
            leaves,
            features=leaves.features[kept],
            feature_starts=starts_of(kept)[leaves.feature_starts],
            second_slots=leaves.second_slots * (leaves.second_slots < own["slots"]),
            second_classes=leaves.second_classes * (leaves.second_classes < own["classes"]),
        )

    def _both(
        self, term: Callable[[Tensor], Tensor], first: NDArray[Any], second: NDArray[Any]
    ) -> Tensor:
        """An action's term for its slot or class, plus that for its second one if it has any."""
        others = self._indices(second)
        return term(self._indices(first)) + term(others) * (others > 0)

    def _indices(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array.astype(np.int64)).to(next(self.parameters()).device)


class SparseNet(Net):
    """Search runs this net in 16-bit integers; see `round_as_search`."""

    _rounds = False

    def forward(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        leaves = self._known(leaves, "input.weight", "policy.weight")
        hidden = self._layer("hidden", leaves).relu()
        if ceiling := self._number("shape.ceiling"):
            hidden = self._rounded(hidden.clamp(max=ceiling).square(), 0.5)
        inner = hidden
        if "policy.inner.weight" in self._model.weights:
            inner = self._rounded(self._layer("inner", leaves, hidden), 0).relu()
        owners = self._indices(_owners(leaves.action_starts))
        return self._layer("value", leaves, hidden).tanh(), self._layer(
            "logit", leaves, inner[owners]
        )

    def round_as_search(self) -> "SparseNet":
        """Rounds the weights in place, and later sums, as search does. The outputs then agree."""
        weights = {name: weight.detach() for name, weight in self.named_parameters()}
        if "value.bucket" in weights:
            weights["value.bucket"].add_(weights["value.weight"])
            weights["value.weight"].zero_()
        scales = dict.fromkeys(("input.weight", "input.bias", "policy.inner.bias"), 1024)
        heads = ("value.weight", "value.bucket", "policy.inner.weight", "policy.weight")
        for name, scale in (scales | dict.fromkeys(heads, 2048)).items():
            if name in weights:
                weights[name].mul_(scale).round_().clamp_(-32767, 32767).div_(scale)
        self._rounds = True
        return self

    def _layer(self, name: str, leaves: Leaves, before: Tensor | None = None) -> Tensor:
        terms = [
            self._term(term, leaves, before if term["wide"] else None)
            for term in _SPARSE_TERMS
            if term["layer"] == name and term["tensor"] in self._model.weights
        ]
        return sum(terms[1:], terms[0])

    def _term(self, term: dict[str, Any], leaves: Leaves, before: Tensor | None) -> Tensor:
        weight = self.get_parameter(term["tensor"])

        def picked(indices: Tensor) -> Tensor:
            rows = weight.index_select(0, indices)
            return rows if before is None else (rows * before).sum(1)

        match term["axis"]:
            case "feature":
                starts = self._indices(leaves.feature_starts[:-1])
                features = self._indices(leaves.features)
                return functional.embedding_bag(features, weight, starts, mode="sum")
            case "bucket":
                # The 0 stands for the last feature of a position that has none.
                lasts = np.append(0, leaves.features)[leaves.feature_starts[1:]]
                buckets = lasts - int(self._number("shape.first_bucket"))
                return picked(self._indices(buckets * (buckets >= 0) * (buckets < len(weight))))
            case "slot":
                return self._both(picked, leaves.slots, leaves.second_slots)
            case "class":
                return self._both(picked, leaves.classes, leaves.second_classes)
        return weight if before is None else functional.linear(before, weight)

    def _number(self, name: str) -> float:
        return float(self._model.weights.get(name, np.zeros(1))[0])

    def _rounded(self, layer: Tensor, offset: float) -> Tensor:
        return (layer * 1024 + offset).floor() / 1024 if self._rounds else layer


class ResNet(Net):
    """The residual net, whose input and policy are planes over the game's grid."""

    def forward(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        leaves = self._known(leaves, "grid.features", "grid.slots")
        weight = self.get_parameter
        planes, global_inputs = self._inputs(leaves)
        spread = functional.linear(global_inputs, weight("stem.global.weight"))[:, :, None, None]
        x = self._convolve(planes, "stem.conv") + spread + weight("stem.place")
        x = self._normalise(x, "stem.norm").relu()
        for block in range(sum(name.endswith("conv1.weight") for name in self._model.weights)):
            name = f"blocks.{block}"
            inner = self._normalise(self._convolve(x, f"{name}.conv1"), f"{name}.norm1").relu()
            x = (
                x + self._normalise(self._convolve(inner, f"{name}.conv2"), f"{name}.norm2")
            ).relu()

        head = self._normalise(self._convolve(x, "head.conv"), "head.norm").relu().flatten(1)
        hidden = (head @ weight("head.linear.weight").T + weight("head.linear.bias")).relu()
        results = (hidden @ weight("value.weight").T + weight("value.bias")).softmax(1)
        win, _, loss = results.unbind(1)
        placed = self._convolve(x, "policy.conv").flatten(1)
        unplaced = hidden @ weight("policy.global.weight").T
        outputs = torch.cat([placed, unplaced], 1) + weight("policy.bias")
        owners = self._indices(_owners(leaves.action_starts))
        places = self._indices(self._model.weights["grid.slots"])
        logits = self._both(
            lambda slots: outputs[owners, places[slots]], leaves.slots, leaves.second_slots
        )
        constants = self._both(weight("policy.class").take, leaves.classes, leaves.second_classes)
        return win - loss, logits + constants

    def _inputs(self, leaves: Leaves) -> tuple[Tensor, Tensor]:
        stem = self.get_parameter("stem.conv.weight")
        shape = (stem.shape[1], *self.get_parameter("stem.place").shape[1:])
        sizes = [math.prod(shape), self.get_parameter("stem.global.weight").shape[1]]
        owners = self._indices(_owners(leaves.feature_starts))
        places = self._indices(self._model.weights["grid.features"][leaves.features])
        counts = stem.new_zeros(len(leaves), sum(sizes))
        counts.index_put_((owners, places), stem.new_ones(()), accumulate=True)
        return counts[:, : sizes[0]].reshape(len(leaves), *shape), counts[:, sizes[0] :]

    def _convolve(self, x: Tensor, name: str) -> Tensor:
        return functional.conv2d(x, self.get_parameter(f"{name}.weight"), padding="same")

    def _normalise(self, x: Tensor, name: str) -> Tensor:
        mean, variance = (self.get_buffer(f"{name}.running_{part}") for part in ("mean", "var"))
        scale, shift = (self.get_parameter(f"{name}.{part}") for part in ("weight", "bias"))
        return functional.batch_norm(x, mean, variance, scale, shift, self.training)


def load_net(model: Model | StrPath) -> Net:
    """The net of a model, a model file, or a run's newest model."""
    if not isinstance(model, Model):
        model = Model.load(model)
    kinds: dict[str, type[Net]] = {"sparse": SparseNet, "resnet": ResNet}
    if model.architecture not in kinds:
        raise InputError(f"model {model.id} has the unknown architecture '{model.architecture}'")
    return kinds[model.architecture](model)


def log_policy(logits: Tensor, leaves: Leaves) -> Tensor:
    """The log-softmax of the logits over each position's legal actions."""
    owners = torch.from_numpy(_owners(leaves.action_starts)).to(logits.device)
    zeros = logits.new_zeros(len(leaves))
    peaks = zeros.scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks[owners]
    return shifted - zeros.index_add(0, owners, shifted.exp())[owners].log()


def _owners(starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each entry, the position that it belongs to."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))
