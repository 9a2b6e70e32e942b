"""A game's result, divided into mistakes and luck."""

import re

import pytest
from test_http import Http

FOOL = '[White "=Fool"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'
JUDGE = ["--agent", "minimax:depth=3,eval=classic"]


def explained(account):
    gains = account["opponent_mistakes"] + account["luck"] + account["unexplained"]
    return account["start"] - account["mistakes"] + gains


def test_a_game_without_dice_has_mistakes_and_no_luck(alea):
    (alea.folder / "fool.pgn").write_text(FOOL)
    review = alea.json("review", "fool.pgn", *JUDGE)
    blunder, mate = review["plies"][2:]
    assert blunder["step"] == "g2g4" != blunder["best"]
    assert blunder["mistake"] > 0.3
    assert (mate["mistake"], mate["white_winning_chance"]) == (0, pytest.approx(0, abs=0.01))
    assert (review["white"]["luck"], review["white"]["end"], review["black"]["end"]) == (0, 0, 1)
    assert re.search(r"2\. g4 +g2g4\?\?", alea.run("review", "fool.pgn", *JUDGE).stdout)
    assert "no game with the index 1" in alea.refuses("review", "fool.pgn", "--index", 1)


def test_both_accounts_add_up_on_any_number_of_threads(alea):
    alea.run("selfplay", "--game", "wounds", "--agent", "mcts:sims=8", "--games", 2, "--out", "g")
    asked = ["review", "g", "--index", 1, "--agent", "best:nodes=100"]
    review = alea.json(*asked, "--threads", 1)
    assert review == alea.json(*asked, "--threads", 3)
    white, black = review["white"], review["black"]
    assert white["luck"] == -black["luck"] != 0
    assert white["mistakes"] == black["opponent_mistakes"] > 0
    for account in (white, black):
        assert explained(account) == pytest.approx(account["end"], abs=0.001)


def test_a_roll_that_decides_the_game_is_luck_with_a_mean_of_zero(alea):
    server = Http(alea)
    place = {"game": {"name": "riisfeldt"}, "position": "4k3/8/8/3q4/4Q3/8/8/6K1 w - - 0 1"}
    (attack,) = (
        action
        for action in server("Rules.ListActions", **place)["actions"]
        if action["action"] == "e4d5"
    )
    lucks = [
        server("Analysis.Review", **place, history=[outcome["step"]])["plies"][0]["whiteLuck"]
        for outcome in attack["outcomes"]
    ]
    assert lucks[0] < 0 < lucks[1]
    chances = [outcome["probability"] for outcome in attack["outcomes"]]
    assert sum(map(float.__mul__, lucks, chances)) == pytest.approx(0, abs=1e-5)


def test_a_weakened_judge_judges_at_full_strength(alea):
    (alea.folder / "fool.pgn").write_text(FOOL)
    weak = alea.json("review", "fool.pgn", "--agent", JUDGE[1] + ",strength=0")
    assert weak == alea.json("review", "fool.pgn", *JUDGE)


def test_the_account_of_a_run_is_that_of_its_last_battle(alea):
    hero = ["--white", "minimax:depth=1", "--black", "random"]
    alea.run("selfplay", "--game", "pawngeon", *hero, "--games", 1, "--out", "g")
    review = alea.json("review", "g", "--agent", "minimax:depth=1")
    *_, opening = (ply for ply in review["plies"] if ply["starts_battle"])
    assert review["white"]["start"] == opening["white_winning_chance"]
