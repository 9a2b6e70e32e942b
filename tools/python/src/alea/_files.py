"""Finding files, and reading safetensors."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from alea.errors import InputError

StrPath = str | os.PathLike[str]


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


def parse_tensors(
    data: bytes, kind: str, source: str
) -> tuple[dict[str, str], dict[str, NDArray[Any]]]:
    """The metadata and tensors of a file whose format is "alea-KIND", in version 1."""
    try:
        tensors = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError) as error:
        raise InputError(f"cannot read {source} as a safetensors file: {error}") from None
    # The library gives the metadata of files only, not of bytes.
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    metadata = header.get("__metadata__") or {}
    if metadata.get("format") != f"alea-{kind}":
        raise InputError(f"{source} is not an Alea {kind} file")
    if (version := metadata.get("format_version")) != "1":
        raise InputError(f"{source} has format {version}, and this release reads 1; upgrade Alea")
    return metadata, {name: np.require(array, requirements="W") for name, array in tensors.items()}
