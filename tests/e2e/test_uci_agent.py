"""Other engines as opponents."""

import json
import sys

import pytest

QUICK = ["--referee", "none", "--threads", 1]


@pytest.fixture
def mock(alea, root):
    (alea.folder / "engine.py").write_text((root / "tests/e2e/mock_engine.py").read_text())
    return lambda fault: f"uci:cmd={sys.executable} engine.py {fault} log,fallback=random"


@pytest.mark.parametrize(
    "game", ["chess960+riisfeldt", "d-chess+xd6h", "transcendental+wounds", "shecs+riisfeldt"]
)
def test_an_engine_is_sent_only_positions_of_chess(alea, mock, game):
    match = alea.json("match", mock("none"), "mcts:sims=16", "--game", game, "--games", 4, *QUICK)
    (engine,) = match["engines"]
    assert engine["crashes"] == engine["hangs"] == engine["illegal_moves"] == 0
    assert engine["unfit_positions" if game.startswith("shecs") else "engine_moves"] > 0


def test_an_engine_gets_its_options_and_the_moves_that_may_repeat(alea, mock):
    options = ["skill level=3", "uci_elo=1200", "style v1.2=very risky", "clear hash="]
    agent = ",option.".join([mock("none"), *options])
    alea.run("match", agent, "random", "--game", "chess", "--games", 2, *QUICK)
    log = (alea.folder / "log").read_text()
    assert "setoption name Skill Level value 3\n" in log
    assert "UCI_LimitStrength value true\nsetoption name UCI_Elo value 1200\n" in log
    assert "Style v1.2 value Very Risky\nsetoption name Clear Hash\n" in log
    assert " moves " in log
    assert log.endswith("quit\n")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("Skill Level=99", "from 0 to 20"),
        ("Hash=lots", "whole number"),
        ("Use NNUE=off", "true, false"),
        ("UCI_Chess960=false", "follows from the game"),
        ("EvalFile=missing.nnue", "first search"),
    ],
)
def test_an_option_that_would_not_take_effect_is_refused(alea, installed, option, cause):
    agent = f"uci:cmd={installed('stockfish')},option.{option}"
    assert cause in alea.refuses("match", agent, "random", "--games", 2, *QUICK)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("{}/my engines/sf", "0"),
        ("'{}/my engines/sf' --net 'a b'", "2 --net a b"),
        ("my engines/sf", "0"),
        ("{}/my engines/sf --net", None),
        ("{}/my engines/missing", None),
        ("{}/my unmounted engines/sf", None),
        ("my engines/sf --net", None),
    ],
)
def test_a_path_is_not_split_at_its_space(alea, monkeypatch, command, arguments):
    folder = alea.folder
    (folder / "my engines").mkdir()
    scripts = {"my": "touch wrong", "my engines/sf": f'echo $# "$@" >ran; exec {alea.program} uci'}
    for name, text in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    analyse = ["analyse", "--game", "chess", "--agent", f"uci:cmd={command.format(folder)}"]
    if arguments is None:
        assert "in quotes" in alea.refuses(*analyse)
    else:
        alea.run(*analyse)
        assert (folder / "ran").read_text().strip() == arguments
    assert not (folder / "wrong").exists()


@pytest.mark.parametrize(
    ("fault", "count", "word"),
    [
        ("crash", "crashes", "crashed"),
        ("hang", "hangs", "hung"),
        ("illegal", "illegal_moves", "a1a1"),
    ],
)
def test_a_fault_is_reported_and_the_match_goes_on(alea, mock, fault, count, word):
    agent = mock(fault) + (",timeout=1" if fault == "hang" else "")
    arguments = ["match", agent, "random", "--set", "rules.max_plies=8", "--games", 2, *QUICK]
    done = alea.run(*arguments, "--json")
    match = json.loads(done.stdout)
    assert match["games"] == 2
    assert match["engines"][0][count] > 0
    assert match["engines"][0]["engine_moves"] > 2
    assert word in done.stderr and "random moves for it" in done.stderr


def test_a_wrong_engine_is_refused_before_any_game(alea, mock):
    assert "cannot run" in alea.refuses("match", "uci:cmd=./missing", "random")
    assert "is it a UCI engine" in alea.refuses("match", "uci:cmd=true", "random")
    assert "cmd=" in alea.refuses("match", "uci", "random")
    assert "Skill Level" in alea.refuses("match", mock("none") + ",option.skil=1", "random")
    assert "chess board" in alea.refuses("match", mock("none"), "random", "--game", "pawngeon")


@pytest.mark.parametrize("game", ["chess960", "chess960+riisfeldt"])
def test_stockfish_beats_random_play(alea, installed, game):
    agent = f"uci:cmd={installed('stockfish')},nodes=300"
    match = alea.json("match", agent, "random", "--game", game, "--games", 6, *QUICK)
    (engine,) = match["engines"]
    assert match["score"] > 0.7
    assert engine["crashes"] == engine["hangs"] == engine["illegal_moves"] == 0
    assert (engine["king_attacks"] > 0) == ("riisfeldt" in game)
