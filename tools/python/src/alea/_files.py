"""Finding and reading files."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from alea.errors import InputError

StrPath = str | os.PathLike[str]

_MAX_PIPE_BYTES = 64 << 20
_MAX_HEADER_BYTES = 16 << 20
_MAX_TENSORS = 8192


def find_files(paths: StrPath | Iterable[StrPath], extension: str) -> list[Path]:
    """The files among `paths`, and those with the extension under the folders, by name."""
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise InputError(f"there is no file or folder '{path}'")
        found = [path]
        if path.is_dir():
            found = [f for f in path.rglob("*") if f.suffix.lower() == extension and f.is_file()]
        if not found:
            raise InputError(f"'{path}' holds no {extension} files")
        files += sorted(found)
    return files


@contextmanager
def open_file(path: StrPath) -> Iterator[BinaryIO]:
    """Any failure to read it is an `InputError`."""
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read '{path}': {error.strerror or error}") from None


def read_file(path: StrPath, limit: int) -> bytes:
    """Refuses a file of more than `limit` bytes. A pipe, which tells no size, has a lower limit."""
    with open_file(path) as file:
        if not (is_regular := os.path.isfile(path)):
            limit = min(limit, _MAX_PIPE_BYTES)
        size = os.path.getsize(path) if is_regular else limit
        if size <= limit and len(data := file.read(size + 1)) <= limit:
            return data
    raise InputError(f"'{path}' is larger than the limit of {limit:,} bytes")


def parse_tensors(
    data: bytes, kind: str, source: str
) -> tuple[dict[str, str], dict[str, NDArray[Any]]]:
    """The metadata and tensors of a file whose format is "alea-KIND", in version 1."""
    try:
        if (header_bytes := int.from_bytes(data[:8], "little")) > _MAX_HEADER_BYTES:
            raise ValueError(f"its header claims more than {_MAX_HEADER_BYTES >> 20} MiB")
        tensors = safetensors.numpy.load(data)
        if len(tensors) > _MAX_TENSORS:
            raise ValueError(f"it is over the limit of {_MAX_TENSORS:,} tensors")
        # The library gives the metadata of files only, not of bytes.
        header = json.loads(data[8 : 8 + header_bytes])
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"cannot read {source} as a safetensors file: {error}") from None
    metadata = header.get("__metadata__") or {}
    if metadata.get("format") != f"alea-{kind}":
        raise InputError(f"{source} is not an Alea {kind} file")
    if (version := metadata.get("format_version")) != "1":
        raise InputError(f"{source} has format {version}, and this release reads 1; upgrade Alea")
    return metadata, {name: np.require(array, requirements="W") for name, array in tensors.items()}
