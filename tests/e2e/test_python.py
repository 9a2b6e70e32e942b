"""The Python package's readers and nets, against the program."""

import ast
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from conftest import ROOT, Alea
from record_blocks import block

from alea import (
    Client,
    Damage,
    DamageWarning,
    InputError,
    Leaves,
    Model,
    _native,
    read_games,
    read_samples,
)
from alea.nets import SparseNet, load_net, log_policy
from alea.v1 import record_pb2

PACKAGE = ROOT / "tools/python"
SHORT = ["--set", "rules.max_plies=60"]

torch.set_num_threads(1)


def python(*arguments: object, path: Path = PACKAGE / "src") -> str:
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(path), "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def play(alea: Alea, games: int, *flags: object) -> Path:
    flags = flags or ("--agent", "mcts:sims=8", *SHORT)
    return Path(
        alea.folder, alea.json("selfplay", *flags, "--games", games, "--out", "games")["records"]
    )


def test_games_are_read_as_the_program_reads_them(alea: Alea) -> None:
    play(alea, 6, "--white", "mcts:sims=8", "--black", "random", "--game", "shecs+wounds")
    exported = alea.lines("records", "export", "games")
    for game, expected in zip(read_games(alea.folder / "games"), exported, strict=True):
        assert (game.index, game.seed, game.start, game.reason, game.rules.name) == tuple(
            expected[key] for key in ("index", "seed", "start", "reason", "game")
        )
        assert game.white_result == {"white": 1, "black": -1, "draw": 0}[expected["result"]]
        values = np.array(expected["white_values"], float)
        np.testing.assert_allclose(game.white_values, values, atol=1e-6)
        for ply, text in enumerate(expected["actions"]):
            if found := re.fullmatch(r"([a-h])(\d)([a-h])(\d):(\d+)", text):
                squares = [ord(found[i]) - ord("a") + 8 * (int(found[i + 1]) - 1) for i in (1, 3)]
                assert game.actions[ply] % 4096 == squares[0] + 64 * squares[1]
                assert game.outcomes[ply] % 256 == 1 + int(found[5])
            assert game.policy(ply)[1].sum() == pytest.approx(0 if np.isnan(values[ply]) else 1)
    assert python(PACKAGE / "examples/read_records.py", alea.folder).startswith("6 games")


def test_damage_costs_the_same_games_as_in_the_program(alea: Alea) -> None:
    shard = ["selfplay", "--agent", "random", *SHORT, "--shard", "0/1", "--out", "games"]
    for games in (2, 4, 6):
        sound = (alea.folder / alea.json(*shard, "--games", games)["records"]).read_bytes()
    rng = random.Random(1)
    headers = [found.start() for found in re.finditer(b"ALEA", sound)]
    places = [start + n for start in headers for n in (0, 2, 9, 23, 24, 40)] + [len(sound) - 1]
    files = [b"", b"text\n", bytes(70_000) + sound, sound + b"junk AL", b"ALE"]
    for at in places:
        flipped = sound[:at] + bytes([sound[at] ^ 1 << rng.randrange(8)]) + sound[at + 1 :]
        files += [flipped, sound[:at], sound[:at] + sound, sound[at:]]
    (alea.folder / "damaged").mkdir()
    for n, data in enumerate(files):
        (alea.folder / f"damaged/{n:03}.alea").write_bytes(data)

    expected = alea.run("records", "export", alea.folder / "damaged", status=2)
    damage: list[Damage] = []
    indices = [game.index for game in read_games(alea.folder / "damaged", damage.append)]
    assert indices == [json.loads(line)["index"] for line in expected.stdout.splitlines()]

    def tails(lines: list[str]) -> list[str]:
        """The program cuts a long path short."""
        return [line.split(" is ", 1)[1] for line in lines if " is " in line]

    assert tails([str(part) for part in damage]) == tails(expected.stderr.splitlines())
    with pytest.warns(DamageWarning, match="not an Alea record file"):
        assert not list(read_games(alea.folder / "damaged/001.alea"))


@pytest.mark.parametrize(
    ("game", "header", "cause"),
    [
        ({}, {"version": 2}, "has record format 2"),
        ({}, {"size": 1 << 30}, "over the limit"),
        ({"actions": [1]}, {}, "differ in length"),
        ({"result": 9}, {}, "out of range"),
        (
            {"actions": [1], "outcomes": [0], "policy_sizes": [0]}
            | {"white_values": [np.nan], "white_lucks": [0]},
            {},
            "not a number",
        ),
    ],
)
def test_unsound_records_are_refused_by_both(
    alea: Alea, game: dict[str, Any], header: dict[str, int], cause: str
) -> None:
    rules = next(read_games(play(alea, 1))).rules
    batch = record_pb2.GameBatch(rules=rules, games=[record_pb2.Game(**game)])
    (alea.folder / "bad.alea").write_bytes(block(batch.SerializeToString(), **header))
    assert cause in alea.refuses("records", "stats", "bad.alea")
    with pytest.raises(InputError, match=cause):
        list(read_games(alea.folder / "bad.alea"))


def test_samples_line_up_with_their_games(alea: Alea) -> None:
    games = list(read_games(play(alea, 5)))
    encode = ["records", "encode", "games", "--out", "samples", "--lambda", 0]
    report = alea.json(*encode, "--part-size", 1)
    assert (report["files"], report["plies"]) == (5, sum(map(len, games)))
    assert "already holds" in alea.refuses(*encode)
    for game, samples in zip(games, read_samples(alea.folder / "samples"), strict=True):
        starts = samples.leaves.action_starts
        sign = np.where(samples.white_to_act, 1, -1)
        assert samples.white_to_act[0]
        assert (samples.game_indices == game.index).all()
        assert (samples.actions[starts[:-1] + samples.played] == game.actions).all()
        assert (sign * samples.mover_results == game.white_result).all()
        np.testing.assert_allclose(sign * samples.mover_values, game.white_values, atol=1e-6)
        batches = list(samples.batches(1, np.random.default_rng(1)))
        assert sorted(one.plies[0] for one in batches) == list(range(len(game)))
        for one in batches:
            actions, shares = game.policy(one.plies[0])
            assert (one.actions[one.policy > 0] == actions).all()
            np.testing.assert_allclose(one.policy[one.policy > 0], shares, atol=1e-6)
        halves = Leaves.concatenate([samples.leaves[:3], samples.leaves[3:]])
        assert halves.to_message() == samples.leaves.to_message()


def train(alea: Alea, game: str, *flags: object) -> Leaves:
    """Leaves net.safetensors and samples in the folder, and returns the samples' positions."""
    play(alea, 30, "--agent", "mcts:sims=4", "--game", game, *([] if "pawn" in game else SHORT))
    alea.run("train", "--data", "games", "--out", "net.safetensors", "--threads", 1, *flags)
    alea.run("records", "encode", "games", "--out", "samples")
    return next(read_samples(alea.folder / "samples")).leaves[:1500]


def served_outputs(alea: Alea, model: str, leaves: Leaves) -> tuple[Any, Any]:
    with Client(alea.listen("serve", "--model", model)[1]) as client:
        assert client.fetch_model().id == Model.load(alea.folder / model).id
        return client.evaluate(leaves)


@pytest.mark.parametrize("game", ["shecs+wounds", "pawngeon"])
def test_a_sparse_net_gives_the_outputs_of_search(alea: Alea, game: str) -> None:
    leaves = train(alea, game, "--steps", 40)
    values, logits = served_outputs(alea, "net.safetensors", leaves)
    assert values.std() > 0.02 and logits.std() > 0.1
    net = load_net(alea.folder / "net.safetensors")
    assert isinstance(net, SparseNet)
    with torch.no_grad():
        floats, rounded = net(leaves), net.round_as_search()(leaves)
    np.testing.assert_allclose(floats[0], values, atol=0.01)
    np.testing.assert_allclose(floats[1], logits, atol=0.03)
    np.testing.assert_allclose(rounded[0], values, atol=1e-5)
    np.testing.assert_allclose(rounded[1], logits, atol=1e-5)


@pytest.mark.parametrize("game", ["shecs+wounds", "pawngeon"])
def test_a_resnet_gives_the_outputs_of_the_server(alea: Alea, game: str) -> None:
    small = ["net.width=32", "net.blocks=2", "train.first_batch=32"]
    leaves = train(alea, game, "--net", "resnet", "--steps", 12, *(f"--tune={s}" for s in small))[
        :99
    ]
    values, logits = served_outputs(alea, "net.safetensors", leaves)
    assert values.std() > 1e-3 and logits.std() > 1e-2
    net = load_net(alea.folder / "net.safetensors")
    with torch.no_grad():
        ours = net(leaves)
    np.testing.assert_allclose(ours[0], values, atol=1e-4)
    np.testing.assert_allclose(ours[1], logits, atol=1e-4)
    assert net.to_model().id == Model.load(alea.folder / "net.safetensors").id


def test_a_net_tuned_in_pytorch_plays_in_the_program(alea: Alea) -> None:
    leaves = train(alea, "shecs+wounds", "--steps", 1)
    old, samples, new = (alea.folder / n for n in ("net.safetensors", "samples", "new.safetensors"))
    python(PACKAGE / "examples/fine_tune.py", old, samples, new)
    assert Model.load(new).id != Model.load(old).id
    with torch.no_grad():
        values, logits = load_net(new)(leaves)
        first = logits[: leaves.action_starts[1]]
        torch.testing.assert_close(log_policy(logits, leaves)[: len(first)], first.log_softmax(0))
    np.testing.assert_allclose(served_outputs(alea, new.name, leaves)[0], values, atol=0.01)

    data = new.read_bytes()
    for damaged, cause in [
        (data[:-4] + b"\0\0\x80\x3f", "fails its checksum"),
        (data[:-4] + b"\0\0\xc0\x7f", "finite"),
        (data[:-1], "cannot read"),
        (data.replace(b'"format_version":"1"', b'"format_version":"2"'), "upgrade"),
        (next(samples.iterdir()).read_bytes(), "not an Alea model"),
    ]:
        with pytest.raises(InputError, match=cause):
            Model.from_bytes(damaged)


def test_the_generated_modules_match_the_proto_files(tmp_path: Path) -> None:
    protos = sorted(path.relative_to(ROOT / "proto") for path in (ROOT / "proto").rglob("*.proto"))
    protoc = ["protoc", f"--python_out={tmp_path}", f"--pyi_out={tmp_path}"]
    subprocess.run([*protoc, *map(str, protos)], cwd=ROOT / "proto", check=True)

    def modules(folder: Path) -> dict[str, str]:
        return {path.name: path.read_text() for path in (folder / "alea/v1").glob("*_pb2.py*")}

    assert modules(PACKAGE / "src") == modules(tmp_path), "run ./dev format"


def test_the_stub_names_what_the_native_module_has() -> None:
    def names(body: list[ast.stmt]) -> set[str]:
        return {node.name for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)}

    def has(thing: object) -> set[str]:
        return {name for name in dir(thing) if not name.startswith("__")}

    stub = ast.parse((PACKAGE / "src/alea/_native.pyi").read_text()).body
    assert names(stub) == has(_native)
    for node in stub:
        if isinstance(node, ast.ClassDef):
            assert names(node.body) - {"__init__"} == has(getattr(_native, node.name))


def test_pip_installs_the_client_alone_from_a_wheel_and_from_git(alea: Alea) -> None:
    """The clone has no C++. test_install.py has the wheel with the native module."""
    clone = alea.folder / "clone"
    shutil.copytree(PACKAGE, clone / "tools/python", ignore=shutil.ignore_patterns("*.so"))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--message=Test", "--no-gpg-sign"]):
        subprocess.run([*git, *step], cwd=clone, check=True, capture_output=True)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    python("-m", "pip", "wheel", *offline, "--wheel-dir", alea.folder, clone / "tools/python")
    (wheel,) = alea.folder.glob("*.whl")
    assert wheel.name.split("-")[:2] == ["alea_selfplay", alea.run("--version").stdout.split()[1]]
    (documented,) = re.findall(
        r'pip install "(.*git\+file.*)"', (ROOT / "docs/python.md").read_text()
    )
    # Pip 23.2 refuses a requirement whose URL has no host.
    assert "git+file://localhost$PWD" in documented

    probe = "import alea, sys; print(alea.__file__, 'torch' in sys.modules)"
    for n, source in enumerate([wheel, documented.replace("$PWD", str(clone))]):
        site = alea.folder / f"site{n}"
        python("-m", "pip", "install", *offline, "--target", site, source)
        assert python("-c", probe, path=site) == f"{site}/alea/__init__.py False\n"
        assert (site / "alea/py.typed").exists()
        asked = "try: from alea import load_game\nexcept ImportError as error: print(error)"
        assert "has only the client" in python("-c", asked, path=site)
        assert (site / "alea/v1/record_pb2.pyi").exists()
