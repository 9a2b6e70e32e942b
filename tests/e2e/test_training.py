"""Long runs: their metrics, their settings, and going on after a kill."""

import json
import tomllib
from pathlib import Path
from typing import Any

import pytest
from conftest import Alea
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SHORT_GAMES = ["--game", "shecs+riisfeldt", "--set", "rules.max_plies=20"]


def tune(**keys: object) -> list[str]:
    """Flags for recipe keys, whose first underscore stands for the dot."""
    pairs = (f"{key.replace('_', '.', 1)}={value}" for key, value in keys.items())
    return [word for pair in pairs for word in ("--tune", pair)]


def metrics(run: Path, kind: str) -> list[dict[str, Any]]:
    file = run / "metrics.jsonl"
    whole = file.read_text().split("\n")[:-1] if file.exists() else []
    return [line for line in map(json.loads, whole) if line["kind"] == kind]


def checkpoint(run: Path) -> dict[str, float]:
    with safe_open(run / "checkpoint.safetensors", "np") as file:
        metadata = file.metadata()
    return {key: float(metadata[key]) for key in metadata.keys() - {"format", "crc32c"}}


def test_metrics_go_on_from_the_checkpoint_after_a_kill(alea: Alea) -> None:
    run = alea.folder / "run"
    learn = ["learn", "--run", "run", "--threads", 1, *SHORT_GAMES]
    quick = tune(metrics_seconds=0.05, metrics_strength_games=2, metrics_strength_share=0.3)
    first = alea.start(*learn, *quick, "--minutes", 10)
    alea.wait_until(lambda: len(metrics(run, "strength")) >= 4)
    first.terminate()
    assert first.wait(timeout=60) == 0
    kept = len(metrics(run, "progress"))

    second = alea.start(*learn, "--minutes", 10)
    alea.wait_until(lambda: len(metrics(run, "progress")) >= kept + 3)
    second.kill()
    assert "of its 10 minutes are left" in second.communicate()[1]
    saved = checkpoint(run)
    report = alea.json(*learn, "--minutes", 0.005)

    lines = metrics(run, "progress")
    for counter in ("steps", "games", "seconds"):
        values = [line[counter] for line in lines]
        assert values == sorted(values)
    assert (lines[-1]["steps"], lines[-1]["games"]) == (report["steps"], report["games"])
    assert report["run_seconds"] == pytest.approx(saved["seconds"] + report["seconds"])
    assert 1 < lines[0]["game_length"] <= 22
    assert 0.5 < lines[0]["draws"] <= 1
    assert lines[0]["positions_per_second"] > lines[0]["games_per_second"] > 0

    board = EventAccumulator(str(run / "tensorboard"), size_guidance={"scalars": 0}).Reload()
    trained = [line for line in lines if "policy_loss" in line]
    losses = board.Scalars("loss/policy_loss")
    assert [event.step for event in losses] == [line["steps"] for line in trained]
    assert [event.value for event in losses] == pytest.approx(
        [line["policy_loss"] for line in trained]
    )
    match = metrics(run, "strength")[0]
    assert (match["opponent"], match["match_games"]) == ("random", 2)
    assert board.Scalars("score/random")[0].value == match["score"]


def test_the_same_command_finishes_its_time_and_then_begins_another(alea: Alea) -> None:
    run = alea.folder / "run"
    learn = ["learn", "--run", "run", "--remote-only", "--minutes", 0.05]
    learner, _ = alea.listen(*learn, *tune(save_seconds=0.1))
    alea.wait_until(lambda: checkpoint(run)["stretch_done"] > 0.2)
    learner.kill()
    learner.wait()
    done = checkpoint(run)["stretch_done"]
    rest = alea.json(*learn)["seconds"]
    assert checkpoint(run)["stretch_done"] == pytest.approx(rest + (done if done < 3 else 0))
    again = alea.json(*learn)["seconds"]
    assert checkpoint(run)["stretch_done"] == pytest.approx(again)


def test_a_run_keeps_every_documented_setting(alea: Alea, root: Path) -> None:
    (alea.folder / "mine.toml").write_text("[train]\nfirst_batch = 64\nweight_decay = 0.5\n")
    learn = ["learn", "--run", "run", "--minutes", 0.001]
    alea.run(*learn, "--recipe", "mine.toml")
    alea.run(*learn, *tune(publish_min_games=8, metrics_opponents="[]"))
    recipe = tomllib.loads((alea.folder / "run/recipe.toml").read_text())
    assert (recipe["train"]["first_batch"], recipe["train"]["weight_decay"]) == (64, 0.5)
    assert (recipe["publish"]["min_games"], recipe["metrics"]["opponents"]) == (8, [])
    manual = (root / "docs/training.md").read_text()
    for table, keys in recipe.items():
        for key in keys:
            assert f"`{table}.{key}`" in manual
    assert "metrics.opponents" in alea.refuses(*learn, *tune(metrics_opponents="randm"))


def test_a_run_that_diverges_stays_at_its_last_good_model(alea: Alea) -> None:
    learn = ["learn", "--run", "run", *SHORT_GAMES]
    good = alea.json(*learn, "--minutes", 0.005)
    # Each step multiplies the weights by about -1,000.
    wild = tune(train_learning_rate=1, train_weight_decay=1000, train_reuse=1000)
    message = alea.run(*learn, "--minutes", 10, *wild, status=1).stderr
    assert "no longer finite" in message
    assert f"last good model, {good['model']}" in message
    assert checkpoint(alea.folder / "run")["steps"] == good["steps"]
    assert str(max((alea.folder / "run/models").iterdir())).endswith(good["model"])
