"""Learning and training when the disk is full. A limit on the size of files stands in for that."""

import json
import resource
import subprocess

import pytest
from conftest import Alea

LEARN = ["learn", "--run", "run", "--game", "shecs+riisfeldt", "--set", "rules.max_plies=20"]
LEARN += ["--threads", "1", "--tune", "net.width=32"]
BRIEFLY = ["--minutes", "0.003"]
FULL = "File too large"


def limit_files(pid: int, size: int) -> None:
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, size))


def fails(alea: Alea, size: int, *arguments: str) -> str:
    """The last line of a command that has only this much room in each file."""
    done = subprocess.run(
        [alea.program, *arguments],
        cwd=alea.folder,
        preexec_fn=lambda: limit_files(0, size),
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 1, done.stderr
    assert not list(alea.folder.rglob("*.tmp"))
    return done.stderr.splitlines()[-1]


def check_that_it_goes_on(alea: Alea) -> int:
    """Returns the run's games."""
    alea.run(*LEARN, *BRIEFLY, "--dry-run")
    games = alea.json(*LEARN, *BRIEFLY)["games"]
    assert alea.json("records", "verify", "run")["games"] == games
    assert all(map(json.loads, (alea.folder / "run/metrics.jsonl").read_text().splitlines()))
    return games


@pytest.mark.parametrize(("size", "file"), [(0, "rules.toml"), (50_000, "checkpoint")])
def test_a_run_that_cannot_begin_begins_once_there_is_room(
    alea: Alea, size: int, file: str
) -> None:
    message = fails(alea, size, *LEARN, *BRIEFLY)
    assert file in message and FULL in message
    check_that_it_goes_on(alea)


def test_a_save_that_does_not_fit_leaves_the_one_before(alea: Alea) -> None:
    learner, _ = alea.listen(*LEARN, "--minutes", 10, "--tune", "save.seconds=0.2")
    checkpoint = alea.folder / "run/checkpoint.safetensors"
    limit_files(learner.pid, checkpoint.stat().st_size // 2)
    message = learner.stderr.read().splitlines()[-1]
    assert learner.wait(timeout=60) == 1
    assert "checkpoint" in message and FULL in message
    check_that_it_goes_on(alea)


def test_a_worker_keeps_its_games_until_the_learner_has_room(alea: Alea) -> None:
    learn = [*LEARN, "--minutes", 10, "--remote-only", "--server-file", "server"]
    learner, _ = alea.listen(*learn)
    limit_files(learner.pid, 5000)
    worker = alea.start("worker", "--server-file", "server", "--threads", 1, "--json")
    message = learner.stderr.read().splitlines()[-1]
    assert learner.wait(timeout=60) == 1
    assert "00000.alea" in message and FULL in message

    learner, _ = alea.listen(*learn)
    alea.wait_until((alea.folder / "run/records/00001.alea").read_bytes)
    worker.terminate()
    report = json.loads(worker.communicate(timeout=60)[0])
    learner.terminate()
    assert learner.wait(timeout=60) == 1
    assert (report["dropped"], report["unacknowledged"]) == (0, 0)
    assert alea.json("records", "verify", "run")["games"] == report["games"]
    assert check_that_it_goes_on(alea) >= report["games"]


def test_a_folder_that_cannot_be_written_is_named(alea: Alea) -> None:
    (alea.folder / "run").touch()
    assert "'run' is not a folder" in alea.refuses(*LEARN)
    assert "cannot create the folder" in alea.refuses("learn", "--run", "run/inside")


def test_training_leaves_the_old_model_and_tells_of_a_full_disk_at_once(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "random", "--games", 2, "--out", "games")
    (alea.folder / "net").write_text("old")
    train = ["train", "--data", "games", "--out", "net", "--force", "--steps"]
    assert FULL in fails(alea, 0, *train, "1000000000")
    assert FULL in fails(alea, 1000, *train, "1")
    assert (alea.folder / "net").read_text() == "old"
    assert sorted(path.name for path in alea.folder.iterdir()) == ["games", "net"]
