"""The Python package's client, against real servers."""

import os
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction

import pytest
from conftest import ROOT, Alea

from alea import Client, ServiceError

KINGS_AND_PAWNS = "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1"


@pytest.fixture
def address(alea: Alea) -> str:
    return str(alea.listen("serve", "--threads", 1)[1])


@pytest.fixture
def client(address: str) -> Iterator[Client]:
    with Client(address, timeout=120) as client:
        yield client


def test_a_game_has_odds_rolls_and_a_past(client: Client) -> None:
    assert "chess960+riisfeldt" in [game.name for game in client.list_games()]
    game = client.new_game("chess+riisfeldt", position=KINGS_AND_PAWNS)
    (attack,) = (action for action in game.actions() if action.action == "e4d5")
    assert sum(Fraction(outcome.odds) for outcome in attack.outcomes) == 1
    assert game.encode().action_starts[-1] == len(game.actions())
    assert game.play("e4d5", seed=1).step in [outcome.step for outcome in attack.outcomes]
    with pytest.raises(ServiceError, match="INVALID_ARGUMENT"):
        game.play("a1a2")
    assert len(game.history) == 1

    game = client.new_game("chess", position=KINGS_AND_PAWNS)
    for action in ["e1d1", "e8d8", "d1e1", "d8e8"] * 2:
        assert not game.is_over
        game.play(action)
    assert (game.is_over, game.state.reason) == (True, "repetition")


def test_analysis_is_the_programs_and_can_be_dropped(client: Client, alea: Alea) -> None:
    agent = "minimax:depth=3,eval=material"
    game = client.new_game("chess+riisfeldt", position=KINGS_AND_PAWNS)
    where = ["--game", "chess+riisfeldt", "--position", KINGS_AND_PAWNS]
    expected = alea.json("analyse", *where, "--agent", agent)
    endless = game.stream_analysis("minimax:depth=60,eval=material")
    next(endless)
    del endless
    for found in (game.analyse(agent), list(game.stream_analysis(agent))[-1]):
        assert found.best == expected["best"]
        assert found.white_value == pytest.approx(expected["white_value"], abs=1e-5)


def test_the_example_plays_to_the_end(address: str) -> None:
    output = subprocess.check_output(
        [sys.executable, ROOT / "tools/python/examples/play.py", address],
        env=os.environ | {"PYTHONPATH": str(ROOT / "tools/python/src")},
        text=True,
    )
    assert output.count(" odds ") > 1


def test_it_follows_a_learner_over_tls_with_a_token(
    alea: Alea, monkeypatch: pytest.MonkeyPatch
) -> None:
    certify = "openssl req -x509 -newkey rsa:2048 -noenc -keyout key -out cert -subj /CN=learner"
    subprocess.run(certify.split(), cwd=alea.folder, check=True, capture_output=True)
    (alea.folder / "token").write_bytes(b"\xef\xbb\xbf" + b"secret" * 5 + b"\r\n")
    secure = ["--token-file", "token", "--tls-cert", "cert", "--tls-key", "key"]
    address = alea.listen("learn", "--run", "run", "--minutes", 10, "--threads", 1, *secure)[1]

    def connect() -> Client:
        return Client(address, tls_ca=alea.folder / "cert", tls_name="learner")

    with connect() as client, pytest.raises(ServiceError) as refusal:
        client.list_models()
    assert refusal.value.code == "UNAUTHENTICATED"
    monkeypatch.setenv("ALEA_TOKEN_FILE", str(alea.folder / "token"))
    with connect() as client:
        news = client.watch_models()
        first, second = next(news), next(news)
        assert first.id != second.id == client.fetch_model(second.id).id
