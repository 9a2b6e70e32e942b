"""The search for balanced rules, as a designer runs it."""

import html
import json
import signal

import pytest

QUICK = ["--agent", "minimax:nodes=100", "--referee", "none"]
SHECS = ["balance", "--game", "shecs", "--set", "setup.difficulty=0.2"]
SHORT = ["--set", "rules.max_plies=30", "--games", 20]


def test_a_lopsided_game_is_made_even_and_confirmed(alea):
    found = alea.json(
        *SHECS, "--vary", "setup.difficulty=0..1", *QUICK, "--games", 600, "--out", "b"
    )
    difficulty = found["settings"]["setup.difficulty"]
    key = found["keys"]["setup.difficulty"]
    assert key["original"] == 0.2 and 0.4 < key["low"] <= difficulty <= key["high"] < 0.6
    score = found["figures"]["white_score"]["adjusted"]
    assert score["games"] == 600 and score["low"] < 0.5 < score["high"]
    assert found["reachable"] and found["reached"] == (abs(score["value"] - 0.5) <= 0.03)
    assert found["effects"][0]["effect_high"] < -0.5
    assert json.loads((alea.folder / "b/balance.json").read_text()) == found
    study = alea.json("study", "--game", "b/rules.toml", *QUICK, "--games", 600)
    assert study["variants"][0]["figures"] == found["figures"]
    page = (alea.folder / "b/study.html").read_text()
    assert f"setup.difficulty = {difficulty}, where it was" in page and 'id="keys"' in page
    assert "finished study" in alea.refuses(*SHECS, "--out", "b")


def test_a_target_out_of_reach_gives_the_nearest_setting(alea):
    said = alea.run(*SHECS, "--vary", "setup.difficulty=0,0.1,0.2", *QUICK, "--games", 100).stdout
    assert "No setting within the ranges meets the targets" in said
    assert "setup.difficulty = 0.2, as it was" in said


def test_any_figure_can_be_the_target(alea):
    flags = ["--game", "chess960", "--vary", "rules.max_plies=10..60", "--target", "length=24"]
    found = alea.json("balance", *flags, *QUICK, "--games", 40)
    assert found["reached"] and 23 <= found["settings"]["rules.max_plies"] <= 27


def test_without_keys_it_ranks_the_games_own(alea):
    found = alea.json("balance", "--game", "shecs+riisfeldt", *QUICK, "--games", 400)
    ranked = [effect["key"] for effect in found["effects"]]
    assert ranked[0] == "setup.difficulty" and "combat.white.points.queen" in ranked[1:]
    assert list(found["settings"]) == ranked[:3]


def test_its_nets_learn_the_rules_and_an_interruption_changes_nothing(alea):
    flags = ["balance", "--game", "gardner+wounds", "--vary", "combat.white.pawn.ac=5..15", *SHORT]
    whole = alea.json(*flags, "--out", "b", "--threads", 2)
    nets = [net.read_bytes() for net in alea.folder.glob("b/**/*.safetensors")]
    assert len(set(nets)) == 8
    (alea.folder / "b").rename(alea.folder / "whole")
    process = alea.start(*flags, "--out", "b", "--threads", 1)
    alea.wait_until(lambda: any(alea.folder.glob("b/search/nets/*-round-2.*")))
    process.send_signal(signal.SIGINT)
    assert "games are kept" in process.communicate()[1] and process.returncode == 1
    (alea.folder / "b").rename(alea.folder / "moved")
    resumed = alea.json(*flags, "--out", "moved", "--threads", 1)
    assert resumed | {"rules": whole["rules"], "page": whole["page"]} == whole


def test_users_text_stays_text_on_the_page(alea):
    alea.run(*SHECS, "--vary", "name=<b>x,<i>y", *QUICK, *SHORT, "--out", "b")
    page = (alea.folder / "b/study.html").read_text()
    assert "<b>x" not in page and "<i>y" not in page and "name = <i>y" in html.unescape(page)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--vary setup.difficulty", "KEY=LOW..HIGH"),
        ("--vary setup.difficulty=0..2", "from 0 to 1"),
        ("--vary setup.difficulty=0..1 --vary Setup.Difficulty=0,1", "same key"),
        ("--target draws=0.1 --target draws=10%", "twice"),
        ("--target fairness=1", "unknown figure"),
        ("--target survival=0.5", "has no figure"),
        ("--target piece_elo.dragon=100", "has no figure"),
        ("--target dice_share=0.5 --referee none", "referee"),
        ("--trials 4", "dungeon run"),
    ],
)
def test_bad_flags_are_refused_before_any_game(alea, flags, reason):
    assert reason in alea.refuses(*SHECS, *flags.split(), "--out", "b")
    assert not (alea.folder / "b").exists()


def test_a_game_without_numbers_needs_a_list(alea):
    assert "no numbers to vary" in alea.refuses("balance", "--game", "chess")
