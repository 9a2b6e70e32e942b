"""The Python package refuses what would take it gigabytes."""

import json
import os
import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import numpy as np
import pytest
import safetensors.numpy
from conftest import Alea
from record_blocks import block

from alea import Client, InputError, Model, read_games, read_samples
from alea.v1.model_service_pb2 import FetchModelResponse


@pytest.mark.parametrize(
    ("start", "field", "count"),
    [
        pytest.param(b"", b"\x12\x00", 16 << 20, id="empty games"),
        # One game, of 3 * 2**23 bytes.
        pytest.param(b"\x12\x80\x80\x80\x0c", b"\x82\x01\x00", 1 << 23, id="empty tags"),
    ],
)
def test_a_block_of_millions_of_fields_is_refused_by_both(
    alea: Alea, start: bytes, field: bytes, count: int
) -> None:
    (alea.folder / "bad.alea").write_bytes(block(start + field * count))
    with pytest.raises(InputError, match="over the limit of 65,536 games") as refusal:
        list(read_games(alea.folder / "bad.alea"))
    assert str(refusal.value).partition(": ")[2] in alea.refuses("records", "stats", "bad.alea")


def model_file(header: str, data: bytes = b"") -> bytes:
    return struct.pack("<Q", len(header)) + header.encode() + data


def test_models_have_limits(tmp_path: Path) -> None:
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 2 << 30)
    for path in (tmp_path / "huge", "/dev/zero"):
        with pytest.raises(InputError, match="larger than the limit"):
            Model.load(path)

    metadata = {"format": "alea-model", "format_version": "1"}
    metadata |= dict.fromkeys(("id", "architecture", "encoding", "encoding_version"), "1")
    metadata |= dict.fromkeys(("game", "rules", "steps"), "1")
    one = np.zeros(1, np.float32)
    tensor = json.dumps({"dtype": "F32", "shape": [1], "data_offsets": [0, 4], "x": None})
    nested = tensor.replace("null", "[" * 10**5 + "]" * 10**5)
    for data, cause in [
        (model_file("{" + " " * (16 << 20) + "}"), "more than 16 MiB"),
        (model_file(f'{{"a": {nested}}}', bytes(4)), "cannot read"),
        (safetensors.numpy.save({str(n): one for n in range(9000)}, metadata), "8,192 tensors"),
        (safetensors.numpy.save({"a." * 10**5: one}, metadata), "over 8 parts"),
    ]:
        with pytest.raises(InputError, match=cause):
            Model.from_bytes(data)


def test_samples_cannot_claim_more_entries_than_they_have(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "random", "--games", 1, "--out", "games")
    alea.run("records", "encode", "games", "--out", "samples")
    (file,) = (alea.folder / "samples").iterdir()
    metadata = next(read_samples(file)).metadata
    tensors = safetensors.numpy.load_file(file)
    tensors["feature_starts"][1] = 2**31 - 1
    safetensors.numpy.save_file(tensors, file, metadata)
    with pytest.raises(InputError, match="do not line up"):
        next(read_samples(file))


def test_secrets_are_checked(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    with pytest.raises(InputError, match="larger than the limit"):
        Client(tls_ca="/dev/zero")
    with pytest.raises(InputError, match="tls_name needs tls_ca"):
        Client(tls_name="learner")
    for file, cause in [("/dev/zero", "larger than the limit"), (tmp_path / "gone", "cannot read")]:
        monkeypatch.setenv("ALEA_TOKEN_FILE", str(file))
        with pytest.raises(InputError, match=cause):
            Client()


def test_a_download_without_end_is_refused() -> None:
    chunk = FetchModelResponse(chunk=bytes(1 << 20)).SerializeToString()

    def fetch(_request: bytes, _context: object) -> Iterator[bytes]:
        while True:
            yield chunk

    methods = {"FetchModel": grpc.unary_stream_rpc_method_handler(fetch)}
    handler = grpc.method_handlers_generic_handler("alea.v1.ModelService", methods)
    server = grpc.server(ThreadPoolExecutor(1), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        with Client(f"127.0.0.1:{port}") as client, pytest.raises(InputError, match="256 MiB"):
            client.fetch_model()
    finally:
        server.stop(None)
