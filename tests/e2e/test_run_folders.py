"""A run keeps what the user put there, reports what is missing, and a refusal changes nothing."""

import json
import shutil
import tomllib
from pathlib import Path
from typing import Any

import pytest
from conftest import ROOT, Alea

from alea import InputError, Model

LEARN = ["learn", "--run", "run", "--threads", 1]
IDLE = [*LEARN, "--remote-only", "--minutes", 0.001]
SMALL = ["--set", "rules.max_plies=20", "--tune", "net.width=32", "--tune", "train.first_batch=16"]


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def session(alea: Alea, *flags: object) -> Any:
    """Gives the run exactly 10 games, and interrupts it once it has trained and saved."""
    saves = ["--tune", "save.seconds=0.05"]
    learner, address = alea.listen(*LEARN, "--remote-only", "--json", *saves, *flags)
    steps = Model.load(alea.folder / "run").metadata["steps"]
    assert alea.json("worker", "--server", address, "--games", 10, "--threads", 2)["games"] == 10
    alea.wait_until(lambda: Model.load(alea.folder / "run").metadata["steps"] != steps)
    learner.terminate()
    report = json.loads(learner.communicate(timeout=60)[0])
    assert (learner.returncode, report["finished"]) == (1, False)
    return report


@pytest.fixture(params=["new", "released"])
def run(alea: Alea, request: pytest.FixtureRequest) -> Path:
    """A run that has had one session."""
    if request.param == "new":
        session(alea, *SMALL)
    else:
        shutil.copytree(ROOT / "tests/fixtures/v1/run", alea.folder / "run")
    return alea.folder / "run"


def test_the_users_models_are_neither_deleted_nor_the_newest(alea: Alea, run: Path) -> None:
    def served() -> str:
        server = alea.start("serve", "--run", "run", "--listen", "127.0.0.1:0", "--json")
        return json.loads(server.stdout.readline())["model_id"]

    newest = Model.load(run).id
    other = (ROOT / "tests/fixtures/v1/dungeon.safetensors").read_bytes()
    names = ["best.safetensors", "untrained-baseline.safetensors", "best.safetensors.1.tmp"]
    for name in names:
        (run / "models" / name).write_bytes(other)
    assert served() == Model.load(run).id == newest
    names.append("99999999-0123abcd.safetensors")
    (run / "models" / names[-1]).write_bytes(other)

    last = Path(session(alea, "--tune", "save.keep_models=1")["model"])
    assert {file.name for file in (run / "models").iterdir()} == {*names, last.name}
    assert served() == Model.load(run).id == last.stem


@pytest.mark.parametrize(("sessions", "gone"), [(1, 0), (3, 0), (3, 1), (3, 2)])
def test_missing_records_are_reported_and_still_count(
    alea: Alea, run: Path, sessions: int, gone: int
) -> None:
    for _ in range(sessions - 1):
        session(alea)
    stored = alea.json("records", "stats", "run")
    file = run / f"records/{gone:05}.alea"
    file.unlink()
    assert f"{file.name}' is missing" in alea.run(*IDLE, "--dry-run").stderr
    for _ in range(2):
        done = alea.run(*IDLE, "--json")
        assert f"{file.name}' is missing" in done.stderr
        assert json.loads(done.stdout)["games"] == stored["games"]
    assert not file.exists()
    assert session(alea)["games"] == stored["games"] + 10


def test_a_whole_run_has_no_warning_and_a_copy_of_records_no_effect(alea: Alea, run: Path) -> None:
    games = alea.json("records", "stats", "run")["games"]
    for _ in range(2):
        assert "warning" not in alea.run(*IDLE).stderr
    shutil.copy(run / "records/00000.alea", run / "records/backup.alea")
    done = alea.run(*IDLE, "--json")
    assert "backup.alea' is not the run's own" in done.stderr
    assert json.loads(done.stdout)["games"] == games


def test_lesser_losses_are_reported(alea: Alea) -> None:
    model = session(alea, *SMALL)["model"]
    gone = [model, "run/id", "run/metrics.jsonl"]
    for name in gone:
        (alea.folder / name).unlink()
    (alea.folder / "run/records/00000.alea").write_bytes(b"")
    said = alea.run(*IDLE).stderr
    assert all(f"'{name}' is missing" in said for name in gone)
    assert "10 games are missing" in said


def test_a_refusal_changes_nothing_and_a_dry_run_agrees(alea: Alea, run: Path) -> None:
    def refused(cause: str, *flags: object) -> None:
        before = contents(run)
        assert cause in alea.refuses(*IDLE, *flags, "--dry-run")
        assert cause in alea.refuses(*IDLE, *flags)
        assert contents(run) == before

    refused("another net", "--tune", "net.width=64")
    for name in ("run.toml", "recipe.toml", "checkpoint.safetensors"):
        whole = (run / name).read_bytes()
        (run / name).unlink()
        refused(f"{name}' is missing", *(["--game", "chess"] if name == "run.toml" else []))
        (run / name).write_bytes(whole)
    (run / name).write_bytes(whole[: len(whole) // 2])
    refused(name)
    (run / name).write_bytes(whole)
    shutil.copy(next(ROOT.glob("tests/fixtures/v1/match/*.alea")), run / "records/00000.alea")
    refused("other rules")


def test_each_range_of_steps_keeps_its_recipe(alea: Alea, run: Path) -> None:
    steps = int(Model.load(run).metadata["steps"])
    said = alea.run(*IDLE, "--tune", "train.reuse=5").stderr
    assert f"From step {steps} on, train.reuse is 5; it was 3" in said
    assert said.count("From step") == 1
    assert "From step" not in alea.run(*IDLE, "--tune", "train.reuse=5.0").stderr
    kept = {int(file.stem): tomllib.loads(file.read_text()) for file in run.glob("recipes/*")}
    assert {step: recipe["train"]["reuse"] for step, recipe in kept.items()} == {0: 3, steps: 5}

    recipe = run / "recipe.toml"
    recipe.write_text(recipe.read_text().replace("reuse = 5", "reuse = 4"))
    assert "train.reuse is 4; it was 5" in alea.run(*IDLE).stderr


def test_counts_go_on_from_init(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "random", *SMALL[:2], "--games", 6, "--out", "games")
    train = ["train", "--data", "games", "--validation", 0, "--steps", 3, *SMALL[2:]]
    alea.run(*train, "--out", "a")
    assert alea.json(*train, "--init", "a", "--out", "b")["steps"] == 3
    trained = Model.load(alea.folder / "b").metadata
    assert (trained["steps"], trained["games"]) == ("6", "12")
    session(alea, *SMALL, "--init", "b")
    report = session(alea)
    learned = Model.load(alea.folder / "run").metadata
    assert (int(learned["steps"]), int(learned["games"])) == (6 + report["steps"], 12 + 20)


def test_learning_nothing_is_a_failure(alea: Alea) -> None:
    slow = ["--net", "resnet", "--device", "cpu", "--tune", "search.sims=10000"]
    said = alea.run(*LEARN, *slow, "--minutes", 0.02, status=1).stderr
    assert "nothing was learned" in said and "--net sparse" in said


def test_a_worker_that_is_interrupted_within_its_budget_fails(alea: Alea) -> None:
    _, address = alea.listen(*LEARN, *SMALL, "--remote-only")
    worker = alea.start("worker", "--server", address, "--games", 10**9, "--threads", 1)
    alea.wait_until((alea.folder / "run/records/00000.alea").read_bytes)
    worker.terminate()
    assert worker.wait(timeout=60) == 1


@pytest.mark.parametrize("name", ["00001.alea", "00500.alea"])
def test_records_named_like_the_runs_are_still_the_users(alea: Alea, name: str) -> None:
    alea.run(*LEARN, *SMALL, "--games", 10)
    played = alea.json("selfplay", *SMALL[:2], "--agent", "random", "--games", 50, "--out", "g")
    mine = shutil.copy(alea.folder / played["records"], alea.folder / "run/records" / name)
    for games in (20, 30):
        done = alea.run(*LEARN, "--games", games, "--json")
        assert f"{name}' is not the run's own" in done.stderr
        assert "missing" not in done.stderr
        assert json.loads(done.stdout)["games"] == games
    assert alea.json("records", "verify", "run")["games"] == 80
    assert mine.exists()


def test_whoever_reads_a_run_hears_what_it_has_lost(alea: Alea) -> None:
    alea.run(*LEARN, *SMALL, "--games", 10)
    newest = alea.folder / alea.json(*LEARN, "--games", 20)["model"]
    assert "missing" not in alea.run("records", "verify", "run").stderr
    (alea.folder / "run/records/00000.alea").unlink()
    assert "00000.alea' is missing" in alea.run("records", "verify", "run").stderr
    train = ["train", "--data", "run", "--steps", 1, "--out", "m.safetensors"]
    assert "00000.alea' is missing" in alea.run(*train).stderr
    newest.unlink()
    for words in ("analyse --agent mcts:eval=run", "serve --run run", "report run --out r.html"):
        assert newest.name in alea.refuses(*words.split())
    with pytest.raises(InputError, match=newest.name):
        Model.load(alea.folder / "run")


def test_a_new_volume_takes_a_run_and_a_changed_book_or_seed_is_named(alea: Alea) -> None:
    (alea.folder / "run/lost+found").mkdir(parents=True)
    book = alea.folder / "book.epd"
    book.write_text("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n")
    alea.run(*LEARN, *SMALL, "--game", "book", "--set", "setup.file=book.epd", "--games", 10)
    assert "From step" not in alea.run(*LEARN, "--games", 12).stderr
    book.write_text("4k3/4pppp/8/8/8/8/4PPPP/4K3 w - -\n")
    said = alea.run(*LEARN, "--games", 14, "--seed", 9).stderr
    assert "the book has other starts" in said
    assert "the seed is 9; it was 1" in said


def test_a_match_leaves_nothing_in_a_folder_that_it_refuses(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "random", "--games", 2, "--out", "g")
    before = contents(alea.folder)
    alea.refuses("match", "random", "minimax:depth=1", "--games", 2, "--out", "g")
    assert contents(alea.folder) == before


def test_a_run_may_have_a_comma_in_its_name(alea: Alea) -> None:
    alea.run("learn", "--run", "a,b", *SMALL, "--games", 10)
    flags = ["--run", "a,b", "--agent", "mcts:sims=2", "--games", 2]
    assert len(alea.json("tournament", "random", *flags)["players"]) > 2


def test_a_model_of_mixed_rules_names_those_that_it_saw_most(alea: Alea) -> None:
    play = ["selfplay", "--agent", "random", *SMALL[:2]]
    alea.run(*play, "--games", 2, "--out", "data/a")
    alea.run(*play, "--games", 20, "--set", "combat.points.queen=1", "--out", "data/b")
    done = alea.run("train", "--data", "data", "--steps", 1, "--out", "m.safetensors")
    assert "different rules" in done.stderr
    assert alea.run("games", "m.safetensors").stdout == alea.run("games", "data/b").stdout
