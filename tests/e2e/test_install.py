"""`./dev install` and `./dev package`, and a game built against the installed package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, Alea

pytestmark = pytest.mark.skipif("ALEA_DEV_PRESET" not in os.environ, reason="needs ./dev test")

# Lays empty folders over its first two arguments, in a mount namespace, and runs the others.
HIDE = 'mount -t tmpfs none "$0" && mount -t tmpfs none "$1" && shift && exec env -i "$@"'
NAMESPACE = ["unshare", "--map-root-user", "--mount"]


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def alone(tmp_path, missing):
    """Runs a command with the checkout and its environment gone."""
    if subprocess.run([*NAMESPACE, "true"], capture_output=True).returncode != 0:
        missing("mount namespaces are not allowed")

    def run(*command):
        hidden = [*NAMESPACE, "sh", "-c", HIDE, ROOT, sys.prefix, *command]
        return subprocess.run(hidden, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    assert run("ls", "-A", ROOT).stdout == ""
    return run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("install")
    call(ROOT / "dev", "install", "first place", cwd=folder)
    yield (folder / "first place").rename(folder / "second place")
    shutil.rmtree(folder)


def unpack(tmp_path, *flags):
    archive, *wheels = map(Path, call(ROOT / "dev", "package", *flags).splitlines())
    call("tar", "-xf", archive, cwd=tmp_path)
    folder = tmp_path / archive.name.removesuffix(".tar.gz")
    return folder / "bin/alea", archive.stat().st_size, wheels


def expect_demo(alone, program):
    done = alone(program, "demo", "--seconds", "2", "--set", "rules.max_plies=6", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["games"] > 0


def test_the_installed_program_runs_the_demo(prefix, alone):
    expect_demo(alone, prefix / "bin/alea")
    assert sorted(path.suffix for path in (prefix / "lib").iterdir()) == ["", ""] + [".a"] * 7
    assert (prefix / "share/bash-completion/completions/alea").stat().st_size > 0


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("package"))


def test_the_wheel_needs_nothing_of_the_checkout_or_its_environment(tmp_path, package):
    native, client = package[2]
    version = call(os.environ["ALEA"], "--version").split()[1]
    assert native.name == f"alea_selfplay-{version}-cp312-abi3-linux_x86_64.whl"
    assert client.name == f"alea_selfplay-{version}-py3-none-any.whl"
    site = tmp_path / "site"
    call(
        sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", site, native
    )
    loaded = call("ldd", site / "alea/_native.abi3.so")
    assert "not found" not in loaded and sys.prefix not in loaded and str(ROOT) not in loaded
    # PyTorch brings its own protobuf and C++ library, whichever comes first.
    use = """print(alea.__file__, alea.play_match(alea.Agent("best:nodes=500", "gardner"), "random",
        games=4, seed=1).wins)"""
    for imports in ("torch, alea", "alea, torch"):
        program = f"import sys; sys.path.insert(0, 'site'); import {imports}; {use}"
        assert call(sys.executable, "-c", program, cwd=tmp_path).split()[-2:] == [
            f"{site}/alea/__init__.py",
            "4",
        ]


def test_the_archive_runs_the_demo(package, alone):
    program = package[0]
    expect_demo(alone, program)
    shutil.rmtree(program.parents[1])


def test_the_small_archive_plays_and_says_why_it_cannot_train(tmp_path, alone):
    program, size, _ = unpack(tmp_path, "--without-torch")
    assert size < 40 << 20
    # The packed ICU must still know Windows' characters.
    (tmp_path / "mine.toml").write_bytes('name = "café"\n'.encode("cp1252"))
    done = alone(program, "games", "mine.toml")
    assert done.returncode == 0 and "café" in done.stdout, done.stderr
    done = alone(program, "selfplay", "--agent", "mcts:sims=8", "--games", "2", "--out", "games")
    assert done.returncode == 0, done.stderr
    done = alone(program, "train", "--data", "games", "--out", "sparse.safetensors")
    assert done.returncode == 0, done.stderr
    done = alone(program, "train", "--data", "games", "--net", "resnet", "--out", "net.safetensors")
    assert done.returncode == 1
    assert "need the libtorch module" in done.stderr


def test_a_game_from_outside_the_tree_gets_search_records_and_learning(prefix, tmp_path):
    source = shutil.copytree(prefix / "share/alea/examples/pig", tmp_path / "my game")
    call("cmake", "-S", source, "-B", source / "build", "-GNinja", f"-DAlea_ROOT={prefix}")
    call("cmake", "--build", source / "build")
    pig = Alea(tmp_path, source / "build/pig")
    game = ["--game", "pig", "--set", "rules.goal=30"]
    assert pig.json("check", *game)["positions"] > 100

    # Any roll but a 1 wins at once, and nothing else is decided two actions later.
    agent = "minimax:depth=1,plain=true,eval=uniform"
    found = pig.json("analyse", *game, "--position", "white 28 0 0", "--agent", agent)
    assert found["best"] == "roll"
    assert found["white_value"] == pytest.approx(5 / 6, abs=0.01)

    played = pig.json("selfplay", *game, "--agent", "mcts:sims=20", "--games", 10, "--out", "games")
    assert pig.json("records", "verify", "games")["plies"] == played["plies"]
    assert (
        f"A game has {played['plies'] / 10:.1f} plies\n"
        in pig.run("records", "stats", "games").stdout
    )

    pig.run("learn", *game, "--run", "run", "--minutes", 0.1, "--threads", 1)
    assert pig.json("match", "mcts:sims=16,eval=run", "random", "--games", 400)["score_low"] > 0.6
