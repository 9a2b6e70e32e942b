"""Model files, as NumPy arrays. `alea.nets` runs them."""

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import google_crc32c
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from alea._files import StrPath, parse_tensors, read_file
from alea.errors import InputError

Weights = dict[str, NDArray[np.float32]]

_MAX_FILE_BYTES = 1 << 30
# Each part of a name becomes a module in `alea.nets`.
_MAX_NAME_PARTS = 8
_NEEDED = ("id", "architecture", "encoding", "encoding_version", "game", "rules", "steps")


@dataclass(frozen=True, eq=False)
class Model:
    """A trained net, as stored. docs/formats.md lists its metadata and weights."""

    metadata: dict[str, str]
    weights: Weights = field(repr=False)

    @property
    def id(self) -> str:
        return self.metadata["id"]

    @property
    def architecture(self) -> str:
        return self.metadata["architecture"]

    @staticmethod
    def load(path: StrPath) -> "Model":
        """Reads a model file, or the newest model in a run's folder."""
        file = Path(path)
        if file.is_dir():
            models = _models_of_run(file)
            if not models:
                raise InputError(f"'{path}' holds no model; name a run's folder or a model file")
            file = models[-1]
            if not file.exists():
                raise InputError(f"the run's newest model, '{file}', is missing")
        elif not file.exists():
            raise InputError(f"there is no file or folder '{path}'")
        return Model.from_bytes(read_file(file, _MAX_FILE_BYTES), f"'{file}'")

    @staticmethod
    def from_bytes(data: bytes, source: str = "the data") -> "Model":
        """`source` names the bytes in an `InputError`."""
        metadata, weights = parse_tensors(data, "model", source)
        for key in _NEEDED:
            if key not in metadata:
                raise InputError(f"{source} lacks the metadata '{key}'")
        _check_weights(weights, source)
        if "crc32c" in metadata and metadata["crc32c"] != _checksum(weights):
            raise InputError(f"{source} fails its checksum, so it is damaged")
        return Model(metadata, weights)

    def with_weights(self, weights: Weights) -> "Model":
        """A model of the same kind and game, with the id that the new weights give it."""
        _check_weights(weights, "the new model")
        checksum = _checksum(weights)
        new_id = f"{int(self.metadata['steps']):08}-{checksum}"
        return Model(self.metadata | {"id": new_id, "crc32c": checksum}, weights)

    def save(self, path: StrPath) -> None:
        """Writes a file that agents can play with. It appears whole, or not at all."""
        model = self.with_weights({k: np.ascontiguousarray(v) for k, v in self.weights.items()})
        draft = Path(f"{os.fspath(path)}.{os.getpid()}.tmp")
        try:
            with draft.open("wb") as file:
                file.write(safetensors.numpy.save(model.weights, model.metadata))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
            _sync_folder(draft.parent)
        finally:
            draft.unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """A rename outlasts a crash only after this. Windows and some file systems cannot do it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _check_weights(weights: Mapping[str, NDArray[np.float32]], source: str) -> None:
    for name, tensor in weights.items():
        if name.count(".") >= _MAX_NAME_PARTS:
            raise InputError(f"{source} has a tensor's name of over {_MAX_NAME_PARTS} parts")
        if tensor.dtype != np.float32 or not np.isfinite(tensor).all():
            raise InputError(f"tensor '{name}' of {source} must hold finite 32-bit floats")


def _checksum(weights: Weights) -> str:
    crc = 0
    for name in sorted(weights):
        crc = google_crc32c.extend(crc, weights[name].tobytes())
    return f"{crc:08x}"


def _models_of_run(run: Path) -> list[Path]:
    """Those that it saved, oldest first. Other files beside them are the user's."""
    if (run / "models.txt").exists():
        names = read_file(run / "models.txt", 16 << 20).decode(errors="replace").split()
    else:
        # A step with more digits is a later one.
        names = sorted((file.name for file in run.glob("models/*")), key=lambda n: (len(n), n))
    ids = (name for name in names if re.fullmatch(r"\d{8,}-[0-9a-f]{8}\.safetensors", name))
    return [run / "models" / name for name in ids]
