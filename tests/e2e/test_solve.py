"""`alea solve`, against values from a separate implementation."""

import json

import pytest

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"


def test_matches_the_worked_cases(alea, root):
    text = (root / "tests/vectors/endgames.jsonl").read_text()
    cases = [json.loads(line) for line in text.splitlines()]
    positions = "\n".join(case["position"] for case in cases)
    flags = ["--game", "riisfeldt", "--positions", "-", "--cache", "tables"]
    solved = alea.lines("solve", *flags, "--threads", 2, stdin=positions)
    assert [line["white_value"] for line in solved] == pytest.approx(
        [case["white_value"] for case in cases], abs=1e-5
    )
    assert len(list((alea.folder / "tables").iterdir())) == 2
    assert alea.lines("solve", *flags, stdin=positions) == solved


def test_reports_what_an_agent_gives_away(alea):
    flags = ["--game", "chess", "--position", MATE_IN_TWO.replace(" 0 1", " 97 60"), "--cache", ""]
    assert alea.json("solve", *flags, "--agent", "minimax:depth=3,plain=true")["given_away"] == 0
    blind = alea.json("solve", *flags, "--agent", "random")
    values = {action["action"]: action["white_value"] for action in blind["actions"]}
    assert (blind["white_value"], values[blind["played"]], blind["given_away"]) == (1, 0, 1)


def test_a_cache_that_cannot_be_written_only_warns(alea):
    (alea.folder / "file").write_text("")
    done = alea.run("solve", "--game", "chess", "--position", MATE_IN_TWO, "--cache", "file/below")
    assert "+1.00000" in done.stdout
    assert "not kept" in done.stderr


def test_refuses_a_larger_position(alea):
    assert "3 men" in alea.refuses("solve", "--game", "riisfeldt")
