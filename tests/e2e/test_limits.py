"""Input past a limit is refused by name, within 1 GB of memory."""

import json
import random
import resource
import struct
import subprocess

import numpy as np
import pytest
from record_blocks import block

from alea import Model

MIB = 1 << 20


def field(number, body):
    size, varint = len(body), b""
    while size > 127:
        size, varint = size >> 7, varint + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + varint + bytes([size]) + body


def model(header):
    return struct.pack("<Q", len(header)) + header.encode()


def rules(text):
    return f"extends = 'chess'\n{text}".encode()


DEEP_KEY = "a." * 250 + "a"
RULES = ["games", "{}"], "big.toml"
RECORDS = ["records", "stats", "{}"], "big.alea"
MODEL = ["analyse", "--agent", "mcts:eval={}"], "big.safetensors"
POSITIONS = ["moves", "--positions", "{}"], "big.txt"

CASES = {
    "large rules": (RULES, lambda: rules("#" * 5 * MIB), "limit of 4,194,304 bytes"),
    "many tables": (RULES, lambda: rules("".join(f"[t{i}.a]\n" for i in range(300_000))), "lines"),
    "many values": (RULES, lambda: rules("a = [" + "1," * 2_000_000 + "]"), "100,000 values"),
    "many items in text": (
        RULES,
        lambda: b"extends='chess960'\nsetup.dice='" + b"," * 3 * MIB + b"'",
        "items",
    ),
    "long key": (
        RULES,
        lambda: rules(f"[{'k' * MIB}]\n" + "".join(f"k{i}=1\n" for i in range(9999))),
        "256 bytes",
    ),
    "many escapes": (RULES, lambda: rules('a = "' + "\\n" * MIB + '"'), "backslashes"),
    "deep key": (RULES, lambda: rules("a." * MIB + "a = 1"), "256 dots"),
    "deep key behind a string": (
        RULES,
        lambda: rules('x = ["""\n#""", {' + "a." * MIB + "a = 1}]"),
        "256 dots",
    ),
    "deep lists": (RULES, lambda: rules("a = " + "[" * MIB), "nested"),
    "deep keys in deep lists": (
        RULES,
        lambda: rules("a = " + f"[{{{DEEP_KEY} = [\n" * 80 + "]}]" * 80),
        "nested",
    ),
    "large block": (RECORDS, lambda: block(b"", size=0xFFFFFFFF), "32 MiB"),
    "overlapping blocks": (
        RECORDS,
        lambda: block(random.randbytes(MIB))[:24] * MIB,
        "overlap",
    ),
    "many games": (RECORDS, lambda: block(field(2, b"") * 16_000_000), "65,536 games"),
    "many tags": (RECORDS, lambda: block(field(2, b"\x82\x01\x00" * 10_000_000)), "fields"),
    "many unknown fields": (RECORDS, lambda: block(field(1, field(9, b"") * 16_000_000)), "fields"),
    "many groups": (RECORDS, lambda: block(field(1, b"\x4b\x4c" * 16_000_000)), "fields"),
    "large rules in a block": (
        RECORDS,
        lambda: block(field(1, field(2, b"#" * 30 * MIB)) + field(2, b"")),
        "4 MiB",
    ),
    "large header": (MODEL, lambda: struct.pack("<Q", 1 << 40) + b"{}", "16 MiB"),
    "deep header": (MODEL, lambda: model('{"a":' + "[" * MIB), "nested"),
    "many tensors": (MODEL, lambda: model(json.dumps({i: {} for i in range(999_999)})), "8,192"),
    "long shape": (MODEL, lambda: model('{"a":[' + "0," * 8_000_000 + "0]}"), "200,000 values"),
    "huge shape": (
        MODEL,
        lambda: model(
            json.dumps({"a": {"dtype": "F32", "shape": [1 << 40], "data_offsets": [0, 0]}})
        ),
        "does not match its size",
    ),
    "long line": (POSITIONS, lambda: b"8/" * 9 * MIB, "longer than 1 MiB"),
}


def refusal(alea, arguments, path):
    done = subprocess.run(
        [alea.program, *(argument.format(path) for argument in arguments), "--threads", "1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 2, done.stderr
    assert len(done.stderr) < 2000
    return done.stderr


@pytest.mark.parametrize("case", CASES)
def test_past_a_limit(alea, case):
    (arguments, name), make, cause = CASES[case]
    (alea.folder / name).write_bytes(make())
    message = refusal(alea, arguments, alea.folder / name)
    assert cause in message
    assert name in message


def test_a_huge_model_is_refused_unread(alea):
    with open(alea.folder / MODEL[1], "wb") as file:
        file.write(model("{}"))
        file.truncate(3 << 30)
    assert "larger than the limit" in refusal(alea, MODEL[0], file.name)


@pytest.mark.parametrize("reader", [RULES, MODEL, POSITIONS], ids=lambda reader: reader[1])
def test_an_endless_file(alea, reader):
    assert "/dev/zero" in refusal(alea, reader[0], "/dev/zero")


def test_a_block_that_unpacks_past_its_claim_is_damage(alea):
    (alea.folder / "bomb.alea").write_bytes(block(bytes(200 * MIB), size=1000))
    assert "corrupt" in alea.refuses("records", "verify", "bomb.alea")


@pytest.mark.parametrize(
    ("tensor", "change", "cause"),
    [
        ("policy.bias", lambda bias: np.full_like(bias, 3e38), "policy bias"),
        ("input.weight", lambda rows: np.resize(rows, (70_000, rows.shape[1])), "65,536 inputs"),
    ],
)
def test_a_sparse_net_past_a_limit(alea, root, tensor, change, cause):
    net = Model.load(root / "core/games/nets/riisfeldt.safetensors")
    net.weights[tensor] = change(net.weights[tensor])
    net.save(alea.folder / MODEL[1])
    assert cause in refusal(alea, MODEL[0], alea.folder / MODEL[1])
