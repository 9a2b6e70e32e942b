"""The Python package's client, against real servers."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import grpc
import numpy as np
import pytest
from conftest import ROOT, Alea

from alea import Client, Leaves, ServiceError, read_samples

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


def test_the_seed_and_the_index_fix_the_dice(client: Client) -> None:
    def attacks(seed: int | None, index: int = 0) -> tuple[int, list[str]]:
        """Rooks trade blows for as long as they can."""
        rooks = "r6k/8/8/8/8/8/8/R5K1 w - - 0 1"
        game = client.new_game("chess+riisfeldt", position=rooks, seed=seed, index=index)
        while len(game.history) < 30 and not game.is_over:
            game.play(max(game.actions(), key=lambda action: len(action.outcomes)).action)
        return game.seed, game.history

    series = [attacks(7, index) for index in range(8)]
    assert series == [attacks(7, index) for index in range(8)]
    assert len({tuple(history) for _, history in series}) > 1
    assert len({tuple(attacks(seed)[1]) for seed in range(8)}) > 1
    unseeded = attacks(None)
    assert attacks(unseeded[0]) == unseeded


def test_each_position_is_evaluated_by_the_net_of_its_game(client: Client) -> None:
    games = [client.new_game(name, seed=1) for name in ("chess960+wounds", "chess960+riisfeldt")]
    ids = [game.analyse("mcts:sims=2").model_id for game in games]
    parts = [game.encode() for game in games]
    assert [part.model_id for part in parts] == ids and len(set(ids)) == 2
    answers = [client.evaluate(part, model) for part, model in zip(parts, ids, strict=True)]
    for order in ([0], [1], [1, 0, 1]):
        joined = Leaves.concatenate([parts[n] for n in order])
        for kind, found in enumerate(client.evaluate(joined)):
            np.testing.assert_array_equal(found, np.concatenate([answers[n][kind] for n in order]))
    assert client.evaluate(joined[1:2])[0] == answers[0][0]

    # A message has room for one model only.
    assert client.evaluate(Leaves.from_message(parts[0].to_message()))[0] == answers[0][0]
    with pytest.raises(ServiceError):
        client.evaluate(Leaves.from_message(joined.to_message()))


def test_a_game_without_a_net_is_refused_one(client: Client, alea: Alea) -> None:
    rules = alea.run("games", ROOT / "examples/table.toml").stdout
    leaves = client.new_game(toml=rules).encode()
    with pytest.raises(ServiceError, match="model"):
        client.evaluate(leaves)
    named = client.new_game("chess960+riisfeldt").encode().model_id
    assert len(client.evaluate(leaves, named)[0]) == 1


def test_a_served_run_answers_only_for_its_rules_and_gives_out_every_net(alea: Alea) -> None:
    shutil.copytree(ROOT / "tests/fixtures/v1/run", alea.folder / "run")
    with Client(alea.listen("serve", "--run", "run", "--threads", 1)[1]) as client:
        own = client.list_models()[0].id
        assert client.new_game().analyse("mcts:sims=2").model_id == own
        alike = client.new_game("shecs+wounds", overrides=["rules.check=ignore"])
        assert alike.analyse("mcts:sims=2").model_id == own
        for name in ("chess960", "chess960+riisfeldt", "d-chess+xd6h", "pawngeon-room"):
            shipped = alea.json("analyse", "--game", name, "--agent", "mcts:sims=2,eval=builtin")
            game = client.new_game(name)
            for agent in ("mcts:sims=2", "minimax:depth=1", "mcts:sims=2,eval=builtin"):
                answer = game.analyse(agent)
                assert answer.evaluator == shipped["evaluator"] == f"net {answer.model_id}"
            given = answer.model_id
            assert game.encode().model_id == given != own
            assert game.analyse("mcts:sims=2", model_id=given).model_id == given
            assert len(client.evaluate(game.encode(), given)[0]) == 1
            assert client.fetch_model(given).id == given
        answer = client.new_game(overrides=["combat.pawn.ac=19"]).analyse("mcts:sims=2")
        assert (answer.model_id, answer.evaluator) == ("", "classic")


def test_samples_are_evaluated_by_the_net_of_their_game(client: Client, alea: Alea) -> None:
    game = "chess960+wounds"
    alea.run("selfplay", "--game", game, "--agent", "random", "--games", 1, "--out", "games")
    alea.run("records", "encode", "games", "--out", "samples")
    leaves = next(read_samples(alea.folder / "samples")).leaves
    expected = client.evaluate(leaves, client.new_game(game).encode().model_id)
    np.testing.assert_array_equal(client.evaluate(leaves)[1], expected[1])


def test_a_server_that_vanishes_ends_a_call_without_a_deadline(alea: Alea) -> None:
    server, address = alea.listen("serve", "--threads", 1, "--max-search-seconds", 600)
    with Client(address, timeout=None) as client:
        reports = client.new_game("chess").stream_analysis("minimax:depth=60,eval=material")
        next(reports)
        server.send_signal(signal.SIGSTOP)
        with pytest.raises(ServiceError, match="UNAVAILABLE"):
            list(reports)


def test_calls_have_a_deadline_by_default() -> None:
    def list_games(_request: bytes, context: grpc.ServicerContext) -> bytes:
        remaining.append(context.time_remaining())
        return b""

    remaining: list[float] = []
    methods = {"ListGames": grpc.unary_unary_rpc_method_handler(list_games)}
    handler = grpc.method_handlers_generic_handler("alea.v1.RulesService", methods)
    server = grpc.server(ThreadPoolExecutor(1), [handler])
    with Client(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}") as client:
        server.start()
        client.list_games()
    server.stop(None)
    assert 0 < remaining[0] < 310


def test_a_proxy_is_used_only_when_named(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.create_server(("127.0.0.1", 0)) as proxy, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address, url = (f"127.0.0.1:{end.getsockname()[1]}" for end in (deaf, proxy))
        monkeypatch.setenv("https_proxy", f"http://{url}")
        with (
            Client(address) as client,
            pytest.raises(ServiceError, match="https_proxy is not used"),
        ):
            client.list_games()
        proxy.settimeout(60)
        with Client(address, proxy=f"http://{url}") as client, ThreadPoolExecutor(1) as thread:
            thread.submit(client.list_games)
            with proxy.accept()[0] as connection:
                assert connection.recv(100).startswith(f"CONNECT {address} ".encode())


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
