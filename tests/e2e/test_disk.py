"""A full disk or an unwritable folder gives a clear error, and damages nothing."""

import ctypes
import os
import resource
import shutil

import pytest

QUICK = ["--set", "rules.max_plies=40", "--threads", 1]
NO_REFEREE = ["--referee", "none", *QUICK]
# Each is followed by --out. `games` and `games.pgn` come from the fixture.
WRITERS = {
    "selfplay": ["selfplay", "--agent", "random", "--games", 50, *QUICK],
    "shard": ["selfplay", "--agent", "random", "--games", 50, "--shard", "0/2", *QUICK],
    "match": ["match", "random", "random", *NO_REFEREE],
    "tournament": ["tournament", "random", "random", *NO_REFEREE],
    "study": ["study", "--agent", "random", "--games", 20, *NO_REFEREE],
    "calibrate": ["calibrate", "random", "random", "--games", 100, *QUICK],
    "import": ["records", "import", "games.pgn"],
    "encode": ["records", "encode", "games"],
}
SOLVE = ["solve", "--game", "chess", "--position", "k7/8/2K5/8/8/8/8/7R w - -", "--cache", "out"]


def room_for(size):
    """Stands in for a full disk: no file can grow beyond `size` bytes."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def obey_permissions():
    """Root does so only without CAP_DAC_OVERRIDE."""
    drop_from_bounding_set, dac_override = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, dac_override, 0, 0, 0) == 0


def written(folder):
    """The contents of the files in `folder` that have any."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.fixture
def games(alea):
    alea.run(*WRITERS["selfplay"], "--out", "games")
    pgn = alea.run("records", "export", "games", "--format", "pgn").stdout
    (alea.folder / "games.pgn").write_text(pgn)


@pytest.mark.parametrize("name", WRITERS)
def test_after_a_full_disk_the_same_command_works(alea, games, name):
    command = [*WRITERS[name], "--out", "out"]
    assert "cannot write 'out/" in alea.run(*command, status=1, **room_for(100)).stderr
    assert written(alea.folder / "out") == {}
    alea.run(*command)
    assert written(alea.folder / "out")


@pytest.mark.parametrize("name", WRITERS)
def test_an_unwritable_folder_is_refused(alea, games, name):
    (alea.folder / "out").mkdir(mode=0o555)
    message = alea.refuses(*WRITERS[name], "--out", "out", preexec_fn=obey_permissions)
    assert "'out/" in message and "Permission denied" in message
    assert list((alea.folder / "out").iterdir()) == []


@pytest.mark.parametrize("name", ["shard", "match"])
def test_a_disk_that_fills_up_keeps_whole_games(alea, name):
    command = [word for word in WRITERS[name] if word not in ("--games", 50)] + ["--out", "out"]
    alea.run(*command, "--games", 10**9, status=1, **room_for(200_000))
    kept = alea.json("records", "verify", "out")["games"]
    assert kept > 0
    alea.run(*command, "--games", 2 * kept + 4)
    assert alea.json("records", "verify", "out")["games"] > kept


def test_a_study_writes_all_of_its_report_or_none(alea):
    alea.run(*WRITERS["study"], "--out", "whole")
    whole = written(alea.folder / "whole")
    shutil.copytree(alea.folder / "whole/games", alea.folder / "out/games")
    command = [*WRITERS["study"], "--out", "out"]
    failed = alea.run(*command, status=1, **room_for(len(whole["study.html"]) - 1))
    assert "study.html" in failed.stderr
    assert [path.name for path in (alea.folder / "out").iterdir()] == ["games"]
    alea.run(*command)
    assert written(alea.folder / "out") == whole


def test_solve_answers_without_room_for_its_table(alea):
    done = alea.run(*SOLVE, **room_for(100))
    assert "+1.00000" in done.stdout and "not kept" in done.stderr
    assert list((alea.folder / "out").iterdir()) == []


def test_a_level_outlasts_a_full_disk(alea):
    play = ["play", "--adaptive", "--agent", "random", "--profile", "out/levels.json"]
    alea.run(*play, stdin="resign\n")
    before = written(alea.folder / "out")
    assert "cannot write" in alea.run(*play, stdin="resign\n", status=1, **room_for(10)).stderr
    assert written(alea.folder / "out") == before


@pytest.mark.parametrize(
    "command",
    [
        "analyse --agent random",
        "games",
        "moves --json",
        "play --agent random",
        "records export games --format jsonl",
        "records export games --format pgn",
        "records show games --count 50",
        "setup --count 1000000000",
        "uci",
    ],
)
def test_output_that_cannot_be_written_is_a_failure(alea, games, command):
    with open("/dev/full", "w") as full:
        done = alea.run(*command.split(), stdin="uci\n", status=1, stdout=full)
    assert "cannot write to standard output" in done.stderr
