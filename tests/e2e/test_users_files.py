"""No command replaces an input, loses its work to a closed pipe, or counts a game twice."""

import fcntl
import json
import os
import signal
import subprocess

import pytest
from conftest import Alea

SHORT = ["--set", "rules.max_plies=10"]
PLAY = ["selfplay", "--agent", "random", *SHORT, "--games", 6]


@pytest.mark.parametrize(
    "command",
    [
        "learn --run",
        "learn --run a --init",
        "learn --run a --recipe",
        "match random random --out",
        "moves --game",
        "play --profile",
        "records stats",
        "selfplay --agent random --games 1 --out",
        "serve --server-file",
        "slurm learn --workers 1 --print --run",
        "study --out",
        "train --out a --data",
    ],
)
def test_an_empty_path_is_refused(alea: Alea, command: str) -> None:
    assert "cannot be empty" in alea.refuses(*command.split(), "")
    assert not list(alea.folder.iterdir())


@pytest.mark.parametrize("flag", ["--out", "--out="])
def test_the_next_flag_is_not_taken_for_a_path(alea: Alea, flag: str) -> None:
    alea.refuses(*PLAY, flag, "--json")
    assert not list(alea.folder.iterdir())


@pytest.mark.parametrize("command", [["serve"], ["learn", "--run", "run"]])
@pytest.mark.parametrize("token", ["secret", "user:1234"])
def test_a_server_file_replaces_no_other_file(alea: Alea, command: list[str], token: str) -> None:
    (alea.folder / "token").write_text(token)
    files = ["--token-file", "token", "--server-file", "./token", "--listen", "127.0.0.1:0"]
    assert "would replace" in alea.refuses(*command, *files)
    assert [file.read_text() for file in alea.folder.iterdir()] == [token]


def test_training_replaces_neither_its_data_nor_an_older_partial_model(alea: Alea) -> None:
    data = alea.json(*PLAY, "--out", "games")["records"]
    train = ["train", "--data", "games", "--threads", 1, "--force", "--steps", 10**9, "--out"]
    assert "one of the inputs" in alea.refuses(*train, data)
    (alea.folder / "net.partial.safetensors").write_text("old")
    process = alea.start(*train, "net.safetensors")
    assert process.stderr.readline().startswith("train")
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 1
    assert (alea.folder / "net.partial.safetensors").read_text() == "old"
    assert (alea.folder / "net.partial-2.safetensors").exists()


def into_a_closed_pipe(alea: Alea, *arguments: object, stderr: int = subprocess.STDOUT) -> bytes:
    reader, writer = os.pipe()
    os.close(reader)
    command = [alea.program, *map(str, arguments)]
    done = subprocess.run(command, cwd=alea.folder, stdout=writer, stderr=stderr, timeout=240)
    os.close(writer)
    assert done.returncode == 1
    return done.stderr


def test_a_closed_pipe_loses_no_work_and_needs_no_message(alea: Alea) -> None:
    learn = ["learn", "--run", "run", *SHORT, "--threads", 1]
    into_a_closed_pipe(alea, *learn, "--minutes", 0.01)
    resumed = alea.json(*learn, "--remote-only", "--minutes", 0.001)
    assert resumed["run_seconds"] - resumed["seconds"] >= 0.6
    alea.run(*PLAY, "--shard", "0/1", "--out", "games")
    into_a_closed_pipe(alea, *PLAY[:-1], 12, "--shard", "0/1", "--out", "games")
    assert alea.json("records", "verify", "games")["games"] == 12
    assert into_a_closed_pipe(alea, "records", "export", "games", stderr=subprocess.PIPE) == b""


def test_a_game_counts_once(alea: Alea) -> None:
    for folder in ("a", "b"):
        alea.run(*PLAY, "--out", folder)
    train = ["train", "--threads", 1, "--validation", 0.5, "--data", "a"]
    once = alea.json(*train, "--out", "once")
    twice = alea.json(*train, "--data", "b", "--out", "twice")
    assert (twice["games"], twice["copies"], twice["validation"]) == (6, 6, once["validation"])
    assert (alea.folder / "twice").read_bytes() == (alea.folder / "once").read_bytes()
    assert alea.json("records", "encode", "a", "b", "--out", "samples")["games"] == 6
    assert alea.json("records", "stats", "a", "./a")["games"] == 6


def test_rules_with_one_name_are_counted_apart(alea: Alea) -> None:
    for plies in (2, 3):
        rules = ["--game", "chess", "--set", "name=mine", "--set", f"rules.max_plies={plies}"]
        alea.run("selfplay", "--agent", "random", *rules, "--games", plies, "--out", plies)
    stats = alea.json("records", "stats", 2, 3)
    assert stats["variants"] == {"mine": 2, "mine (2)": 3}
    assert [results["draws"] for results in stats["variant_results"].values()] == [2, 3]
    assert "result in mine (2)" in alea.run("records", "stats", 2, 3).stdout


@pytest.mark.parametrize("has_checksum", [True, False])
def test_a_series_is_not_extended_from_an_edited_book(alea: Alea, has_checksum: bool) -> None:
    book = alea.folder / "book.epd"
    book.write_text("4k3/8/8/8/8/8/8/R3K3 w - -\n")
    play = [*PLAY[:-2], "--game", "book", "--set", "setup.file=book.epd", "--out", "games"]
    alea.run(*play, "--games", 2, "--shard", "0/2")
    if not has_checksum:
        plan = alea.folder / "games/shards.toml"
        plan.write_text(plan.read_text().rpartition("book = ")[0])
    alea.run(*play, "--games", 4, "--shard", "0/2")
    book.write_text("4k3/8/8/8/8/8/8/Q3K3 w - -\n")
    for shard in ("0/2", "1/2"):
        assert "other starts" in alea.refuses(*play, "--games", 8, "--shard", shard)
    assert alea.json("records", "stats", "games")["games"] == 2


def test_a_lock_is_a_range_lock_that_leaves_the_contents_free(alea: Alea) -> None:
    process = alea.start(
        *PLAY[:-1], 10**9, "--threads", 1, "--shard", "0/1", "--out", "a", "--json"
    )
    path = alea.folder / "a/games-00000-of-00001.alea"
    alea.wait_until(lambda: path.exists() and path.stat().st_size)
    with path.open("r+b") as file:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 2**40)
        with pytest.raises(BlockingIOError):
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    process.terminate()
    assert json.loads(process.communicate(timeout=60)[0])["games"] > 0
