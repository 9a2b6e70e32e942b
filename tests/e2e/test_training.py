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
    return {key: float(metadata[key]) for key in metadata.keys() - {"format", "encoding", "crc32c"}}


def test_metrics_go_on_from_the_checkpoint_after_a_kill(alea: Alea) -> None:
    run = alea.folder / "run"
    learn = ["learn", "--run", "run", "--threads", 1, *SHORT_GAMES]
    quick = tune(metrics_seconds=0.05, metrics_strength_games=2, metrics_strength_share=0.3)
    first = alea.start(*learn, *quick, "--minutes", 10)
    alea.wait_until(lambda: len(metrics(run, "strength")) >= 4)
    first.terminate()
    assert first.wait(timeout=60) == 1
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


TINY_RESNET = ["--net", "resnet", "--device", "cpu", *tune(net_blocks=1, net_width=8)]


def tensors(model: Path) -> dict[str, Any]:
    with safe_open(model, "np") as file:
        return {name: file.get_tensor(name) for name in list(file.keys())}


def test_a_resnet_trained_on_records_beats_random(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "minimax:depth=1", "--games", 200, "--out", "games")
    train = ["train", "--data", "games", "--threads", 1, *tune(train_first_batch=64)]
    alea.run(*train, *TINY_RESNET, "--steps", 400, "--out", "net.safetensors")
    match = alea.json("match", "mcts:sims=4,eval=net.safetensors", "random", "--games", 60)
    assert match["score_low"] > 0.6
    assert "only mcts" in alea.refuses("analyse", "--agent", "minimax:eval=net.safetensors")


def test_cuda_is_refused_where_there_is_none(alea: Alea, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for command in (["learn", "--run", "run"], ["train", "--data", ".", "--out", "net"]):
        assert "CUDA is not available" in alea.refuses(*command, "--device", "cuda")
    assert not list(alea.folder.iterdir())


@pytest.mark.parametrize("net", [tune(net_width=32), TINY_RESNET])
def test_init_starts_from_a_model_and_takes_its_net(alea: Alea, net: list[str]) -> None:
    alea.run("selfplay", "--agent", "random", "--games", 3, "--out", "games")
    train = ["train", "--data", "games", "--steps", 3, "--threads", 1]
    alea.run(*train, *net, "--out", "a")
    alea.run(*train, "--init", "a", "--seed", 9, *tune(train_learning_rate=1e-8), "--out", "b")
    learn = ["learn", "--run", "run", "--init", "a", "--remote-only", "--minutes", 0.001]
    learned = alea.json(*learn)["model"]
    start = tensors(alea.folder / "a")
    for model in ("b", learned):
        for name, tensor in tensors(alea.folder / model).items():
            assert "running" in name or abs(tensor - start[name]).max() < 1e-6
    assert "as in the model" in alea.refuses(
        *train, "--init", "a", *tune(net_width=96), "--out", "c"
    )
    other = ["learn", "--run", "other", "--game", "pawngeon-room", "--init", "a"]
    assert "does not fit" in alea.refuses(*other)
    (alea.folder / "a").unlink()
    assert alea.json(*learn)["model"] == learned


def test_validation_games_are_never_trained_on(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "random", *SHORT_GAMES, "--games", 40, "--out", "games")
    train = ["train", "--data", "games", "--steps", 600, *tune(train_first_batch=128)]
    report = alea.json(*train, "--validation", 0.5, "--out", "a")
    held = report["validation"]
    assert report["games"] == 40
    assert 10 < held["games"] < 30
    # Random moves can only be learned by heart.
    assert held["policy_loss"] > 3 > 2 > report["policy_loss"]
    assert alea.json(*train, "--validation", 0, "--out", "b")["validation"] is None


def test_imported_games_stream_through_a_small_window(alea: Alea) -> None:
    alea.run("selfplay", "--agent", "random", "--game", "chess", "--games", 40, "--out", "games")
    pgn = alea.run("records", "export", "games", "--format", "pgn").stdout
    (alea.folder / "games.pgn").write_text(pgn + "\n1. e4 e5 2. Nf3 1-0\n\n1. d4 *\n")
    alea.run("records", "import", "games.pgn", "--out", "imported")
    report = alea.json("train", "--data", "imported", *tune(window_memory_mb=1), "--out", "net")
    assert report["games"] == 41
    # At 128 bytes each, the positions would already overflow the window.
    assert report["positions"] > 2**20 / 128


@pytest.mark.parametrize("memory_mb", [1, 100])
def test_stored_games_give_one_model_on_any_number_of_threads(alea: Alea, memory_mb: int) -> None:
    alea.run("selfplay", "--agent", "random", "--game", "chess", "--games", 90, "--out", "games")
    train = ["train", "--data", "games", "--epochs", 2, *tune(window_memory_mb=memory_mb)]
    for threads in (1, 2, 5):
        alea.run(*train, "--threads", threads, "--out", f"net{threads}")
    assert len({(alea.folder / f"net{threads}").read_bytes() for threads in (1, 2, 5)}) == 1


def test_retention_bounds_the_disk_and_keeps_the_counts(alea: Alea) -> None:
    run = alea.folder / "run"
    learn = ["learn", "--run", "run", *SHORT_GAMES, "--threads", 1]
    cheap = tune(search_sims=2, train_reuse=0.05, metrics_strength_share=0, save_seconds=0.5)
    learner = alea.start(
        *learn, *cheap, *tune(save_keep_models=2, save_keep_records_mb=1), "--minutes", 10, "--json"
    )
    alea.wait_until(lambda: any(run.glob("records/00000_00001*")))
    learner.terminate()
    report = json.loads(learner.communicate(timeout=60)[0])
    assert sum(file.stat().st_size for file in run.glob("records/*.alea")) < 1.1 * 2**20
    assert len(list((run / "models").iterdir())) == 2
    assert (alea.folder / report["model"]).exists()
    assert 0 < alea.json("records", "stats", "run")["games"] < report["games"]
    for _ in range(2):
        resumed = alea.json(*learn, "--remote-only", "--minutes", 0.001)
        assert (resumed["games"], resumed["positions"]) == (report["games"], report["positions"])


def test_a_resnet_learns_by_self_play_and_goes_on(alea: Alea) -> None:
    run = alea.folder / "run"
    learn = ["learn", "--run", "run", *SHORT_GAMES, "--threads", 1, "--json"]
    quick = tune(
        search_sims=2,
        train_first_batch=32,
        metrics_seconds=0.05,
        metrics_strength_games=2,
        metrics_strength_share=0.3,
        metrics_agent="mcts:sims=2",
    )
    learner = alea.start(*learn, *TINY_RESNET, *quick, "--minutes", 10)
    alea.wait_until(lambda: metrics(run, "strength"))
    learner.terminate()
    report = json.loads(learner.communicate(timeout=60)[0])
    resumed = json.loads(alea.run(*learn, "--minutes", 0.001).stdout)
    assert resumed["steps"] >= report["steps"] > 0
    assert "blocks.0.conv1.weight" in tensors(alea.folder / resumed["model"])
    assert "another net" in alea.refuses(*learn, *tune(net_blocks=2))
