"""Budgets, runs that repeat, and who plays a run's games."""

import json
import re
import shutil
import signal
import socket

import pytest
from conftest import Alea

from alea import Model, read_games

SMALL = ["--tune", "net.width=32", "--tune", "metrics.strength_share=0"]
SHORT = ["--game", "chess960+riisfeldt", "--set", "rules.max_plies=40", *SMALL]


def model_of(alea, report):
    return (alea.folder / report["model"]).read_bytes()


@pytest.mark.parametrize(
    "players",
    [
        [],
        ["--agent", "minimax:nodes=100"],
        ["--opponent", "past", "--opponent", "random"],
        ["--tune", "rehearsal.min_games=20", "--tune", "window.share=0.3"],
    ],
)
def test_a_run_depends_only_on_its_rules_recipe_and_seed(alea, players):
    learn = ["learn", *SHORT, *players, "--games", 900]
    one = alea.json(*learn, "--run", "one", "--threads", 1, "--seed", 3)
    assert (one["games"], one["finished"]) == (900, True)
    assert one["steps"] > 50
    two = alea.json(*learn, "--run", "two", "--threads", 2, "--seed", 3)
    assert model_of(alea, two) == model_of(alea, one)
    other = alea.json(*learn, "--run", "other", "--threads", 2, "--seed", 4)
    assert model_of(alea, other) != model_of(alea, one)

    for models in (2, 5):
        process = alea.start(*learn, "--run", "cut", "--threads", 2, "--seed", 3, "--json")
        alea.wait_until(lambda n=models: len(list(alea.folder.glob("cut/models/*ors"))) >= n)
        process.send_signal(signal.SIGTERM)
        report = json.loads(process.communicate(timeout=60)[0])
        assert process.returncode == (0 if report["finished"] else 1)
    resumed = alea.json("learn", "--run", "cut", "--games", 900, "--threads", 1)
    assert model_of(alea, resumed) == model_of(alea, one)
    assert alea.lines("records", "export", "cut") == alea.lines("records", "export", "one")


def test_a_run_that_deletes_records_still_repeats(alea):
    keys = ["--tune", "rehearsal.min_games=20", "--tune", "save.keep_records_mb=1"]
    learn = ["learn", *SHORT, *keys, "--games", 2500]
    one, two = (alea.json(*learn, "--run", f"on-{n}", "--threads", n) for n in (1, 2))
    assert not (alea.folder / "on-1/records/00000.alea").exists()
    assert model_of(alea, one) == model_of(alea, two)


def test_games_are_a_budget_for_the_whole_run(alea):
    learn = ["learn", *SHORT, "--run", "run", "--games"]
    first = alea.json(*learn, 60)
    again = alea.json(*learn, 60)
    assert (again["games"], again["steps"]) == (60, first["steps"])
    assert model_of(alea, again) == model_of(alea, first)
    longer = alea.json(*learn, 100)
    assert longer["games"] == alea.json("records", "verify", "run")["games"] == 100
    assert longer["steps"] > first["steps"]


def test_cpu_minutes_are_a_budget_for_the_whole_run(alea):
    learn = ["learn", *SHORT, "--run", "run", "--cpu-minutes", 0.01]
    first = alea.json(*learn)
    assert first["cpu_seconds"] >= 0.6
    assert alea.json(*learn)["games"] == first["games"] > 0


@pytest.mark.parametrize("name", ["chess", "shecs+wounds", "d-chess+xd6h", "pawngeon-room"])
def test_minimax_learns_in_every_game(alea, name):
    learn = ["learn", "--game", name, "--run", "run", "--agent", "minimax:nodes=50", *SMALL]
    assert alea.json(*learn, "--games", 60)["steps"] > 0
    games = list(read_games(alea.folder / "run"))
    assert len({game.actions.tobytes() for game in games}) > 50
    assert all(game.white.agent.startswith("minimax") for game in games)
    has_dice = "+" in name
    assert any(game.white_lucks.any() for game in games) == has_dice


def test_workers_play_minimax_and_opponents_to_the_budget(alea):
    players = ["--agent", "minimax:nodes=50", "--opponent", "random", "--opponent", "past"]
    learner, address = alea.listen(
        "learn", *SHORT, *players, "--run", "run", "--games", 200, "--remote-only", "--json"
    )
    alea.start("worker", "--server", address, "--threads", 2)
    report = json.loads(learner.communicate(timeout=120)[0])
    assert (learner.returncode, report["games"]) == (0, 200)
    games = list(read_games(alea.folder / "run"))
    assert len(games) == 200
    sides = [(game, game.tags["Learner"]) for game in games if "Learner" in game.tags]
    assert 25 < len(sides) < 75
    assert {side for _, side in sides} == {"white", "black"}
    assert all(getattr(game, side).agent.startswith("minimax") for game, side in sides)
    others = [(game.black if side == "white" else game.white).agent for game, side in sides]
    assert {agent.partition(":")[0] for agent in others} == {"random", "minimax"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--games 0", "--games"),
        ("--games 10 --minutes 1", "--minutes"),
        ("--games 10 --cpu-minutes 1", "--games"),
        ("--agent random", "mcts or minimax"),
        ("--agent minimax:depth=3", "nodes or sims"),
        ("--agent minimax:nodez=3", "nearest is 'nodes'"),
        ("--agent mcts:eval=builtin", "own net"),
        ("--agent minimax --net resnet", "must be mcts"),
        ("--server-file /dev/null/address", "/dev/null"),
        ("--opponent randm", "nearest is 'random'"),
        ("--opponent mcts:eval=gone.safetensors", "gone.safetensors"),
        ("--opponent past --tune opponents.share=2", "opponents.share"),
    ],
)
def test_bad_flags_write_nothing(alea, flags, cause):
    assert cause in alea.refuses("learn", "--run", "run", *flags.split())
    assert not list(alea.folder.iterdir())


def test_a_port_that_is_taken_writes_nothing(alea):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        for flag in ("--listen", "--metrics"):
            assert "in use" in alea.run("learn", "--run", "run", flag, address, status=1).stderr
    assert not list(alea.folder.iterdir())


def test_slurm_hands_on_the_budget_and_the_players(alea):
    flags = "--games 5000 --agent minimax:nodes=99 --opponent past --opponent random"
    script = alea.run("slurm", "learn", "--run", "run", "--workers", 2, *flags.split(), "--print")
    words = " ".join(script.stdout.replace("\\\n", " ").replace("'", "").split())
    for flag in ("--games 5000", "--agent minimax:nodes=99", "--opponent past --opponent random"):
        assert flag in words


def test_the_last_steps_of_a_resumed_budget_reach_its_model(alea, root):
    shutil.copytree(root / "tests/fixtures/v1/run", alea.folder / "run")
    done = alea.json("learn", "--run", "run", "--games", 2)
    assert int(Model.load(alea.folder / "run").metadata["steps"]) == done["steps"]


def test_workers_get_no_index_that_a_resumed_round_could_take(alea):
    learn = ["learn", *SHORT, "--run", "run", "--games", 100_000, "--threads", 1]
    learner, address = alea.listen(*learn)
    work = ["worker", "--server", address, "--games", 3, "--threads", 1, "--log-level", "debug"]
    indices = re.findall(r"index=(\d+)", alea.run(*work).stderr)
    learner.kill()
    assert len(indices) == 3
    assert min(map(int, indices)) >= 100_000


def test_an_opponent_keeps_its_model_from_any_folder_and_values_its_rolls(alea):
    alea.run("learn", *SHORT, "--run", "other", "--games", 20)
    flags = ["--opponent", "minimax:depth=1,eval=other", "--tune", "opponents.share=1"]
    alea.run("learn", *SHORT, "--run", "run", "--games", 20, *flags)
    met = Model.load(alea.folder / "other").id
    alea.run("learn", "--run", "other", "--games", 40)
    Alea(alea.folder / "other").run("learn", "--run", "../run", "--games", 30)
    lucks = []
    for game in read_games(alea.folder / "run"):
        opponent = game.black if game.tags["Learner"] == "white" else game.white
        assert opponent.model_id == met
        first = (game.start.split()[1] == "w") != (opponent is game.white)
        lucks += list(game.white_lucks[first::2])
    assert any(lucks)
