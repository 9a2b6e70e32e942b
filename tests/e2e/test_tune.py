"""`alea tune`, and the constants that a model carries."""

import json
import signal

import pytest

from alea import Model

# With so little faith in its values, the root plays whatever the noise picks.
POOR = ["--agent", "mcts:sims=16,scale=0", "--vary", "scale=0..2", "--games", 160]


def analysis(alea, agent):
    found = alea.json("analyse", "--agent", agent)
    return found["white_value"], found["actions"]


def test_it_mends_a_poor_constant_and_the_model_carries_the_answer(alea):
    tuned = alea.json("tune", *POOR, "--match-games", 200, "--out", "t")
    scale = tuned["constants"]["scale"]["value"]
    assert scale > 0.5 and f"scale={scale:g}" in tuned["agent"]
    assert tuned["confirmed"] and tuned["confirmation"]["adjusted"]["elo_low"] > 0
    carried = analysis(alea, f"mcts:sims=16,eval={tuned['model']}")
    assert carried == analysis(alea, tuned["agent"]) != analysis(alea, tuned["start"])
    assert analysis(alea, f"mcts:sims=16,scale=0,eval={tuned['model']}") != carried
    assert Model.load(alea.folder / tuned["model"]).id not in tuned["evaluator"]


def test_an_interrupted_tuning_goes_on_to_the_same_answer(alea):
    flags = ["--agent", "minimax:nodes=300", "--games", 120, "--match-games", 10]
    state = alea.folder / "t/tuning.json"
    process = alea.start("tune", *flags, "--out", "t", "--threads", 1)
    alea.wait_until(lambda: state.exists() and "pairs" in json.loads(state.read_text()))
    assert "another tuning" in alea.refuses("tune", *flags, "--out", "t")
    process.send_signal(signal.SIGINT)
    assert "to go on" in process.communicate()[1] and process.returncode == 1
    assert 0 < json.loads(state.read_text())["pairs"] < 60
    resumed = alea.json("tune", *flags, "--out", "t", "--threads", 2)
    assert resumed | {"model": None} == alea.json("tune", *flags)
    assert "other settings (seed)" in alea.refuses("tune", *flags, "--out", "t", "--seed", 2)


def test_best_lets_a_match_choose_the_search(alea):
    # Ten nodes do not take minimax through the root's actions.
    flags = ["--agent", "best:nodes=10", "--games", 8, "--match-games", 60, "--out", "t"]
    tuned = alea.json("tune", "--game", "chess960", *flags)
    assert tuned["choice"]["adjusted"]["score_low"] > 0.5 and tuned["agent"].startswith("mcts")
    assert alea.json("analyse", "--agent", f"best:eval={tuned['model']}")["search"] == "mcts"


@pytest.mark.parametrize("game, usual", [("chess960", "minimax"), ("chess960+wounds", "mcts")])
def test_a_match_that_cannot_tell_keeps_the_usual_search(alea, game, usual):
    flags = ["--agent", "best:nodes=10", "--games", 2, "--match-games", 2]
    tuned = alea.json("tune", "--game", game, *flags)
    choice = tuned["choice"]["adjusted"]
    assert choice["score_low"] < 0.5 < choice["score_high"]
    assert tuned["agent"].startswith(usual)


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--agent", "random"], "best, mcts or minimax"),
        (["--agent", "minimax:plain=true"], "no constants"),
        (["--agent", "mcts", "--vary", "scale=3..1"], "LOW..HIGH"),
    ],
)
def test_a_refusal_writes_nothing(alea, flags, cause):
    assert cause in alea.refuses("tune", *flags, "--out", "t")
    assert not (alea.folder / "t").exists()


def test_it_leaves_other_folders_and_damaged_state_alone(alea):
    (alea.folder / "mine").mkdir()
    (alea.folder / "mine/model.safetensors").write_text("precious")
    assert "something other than a tuning" in alea.refuses("tune", *POOR, "--out", "mine")
    (alea.folder / "mine/tuning.json").write_text("[" * 100_000)
    assert "damaged" in alea.refuses("tune", *POOR, "--out", "mine")
    assert (alea.folder / "mine/model.safetensors").read_text() == "precious"
