"""The gRPC API of the real program, through a client that knows only the .proto files."""

import functools
import json
import queue
import re
import shutil
import subprocess
import urllib.request
from fractions import Fraction
from pathlib import Path

import grpc
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc import StatusCode

CHESS = {"name": "chess"}
DICE = {"name": "standard+riisfeldt"}
ENDLESS = {"game": CHESS, "agent": "minimax:depth=64,eval=material"}
SHUFFLE = ["g1f3", "g8f6", "f3g1", "f6g8"]


@functools.cache
def described():
    """The services, as protoc reads them."""
    folder = Path(__file__).parents[2] / "proto"
    files = [file.relative_to(folder) for file in folder.glob("alea/v1/*.proto")]
    compiled = subprocess.check_output(
        ["protoc", "--include_imports", "-o/dev/stdout", *files], cwd=folder
    )
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(compiled).file:
        pool.Add(file)
    return pool


class Api:
    """Calls a method by its name, such as "Rules.NewGame"."""

    def __init__(self, address, credentials=None):
        self.address = address
        options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", 2**24)]
        self.channel = (
            grpc.secure_channel(address, credentials, options)
            if credentials
            else grpc.insecure_channel(address, options)
        )

    def __call__(self, name, raw=None, batches=None, token=None, timeout=120, **fields):
        service, method = name.split(".")
        found = described().FindMethodByName(f"alea.v1.{service}Service.{method}")
        request, response = map(
            message_factory.GetMessageClass, (found.input_type, found.output_type)
        )

        def encode(message):
            return message if isinstance(message, bytes) else request(**message).SerializeToString()

        shapes = ["unary", "stream"]
        shape = f"{shapes[found.client_streaming]}_{shapes[found.server_streaming]}"
        call = getattr(self.channel, shape)(
            f"/alea.v1.{service}Service/{method}", encode, response.FromString
        )
        return call(
            iter(batches) if found.client_streaming else raw or fields,
            timeout=timeout,
            metadata=[("authorization", f"Bearer {token}")] if token else [],
        )

    def status(self, name, **arguments):
        """How the call ends."""
        try:
            answer = self(name, **arguments)
            if hasattr(answer, "__next__"):
                list(answer)
        except grpc.RpcError as error:
            return error.code()
        return StatusCode.OK


def serve(alea, *arguments):
    """Returns the server, a client, and a function that reads one of its metrics."""
    loopback = ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]
    server = alea.start("serve", *loopback, "--json", *arguments)
    ready = json.loads(server.stdout.readline())
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def metric(name):
        with opener.open(f"http://{ready['metrics']}/metrics") as page:
            found = re.search(rf"^{re.escape(name)} (\S+)$", page.read().decode(), re.MULTILINE)
        return float(found[1]) if found else None

    return server, Api(ready["address"]), metric


def grpcurl(*arguments):
    return subprocess.check_output(["grpcurl", "-plaintext", *arguments], text=True, timeout=120)


def learn_briefly(alea, run, *arguments):
    return alea.folder / alea.json("learn", "--run", run, "--minutes", 0.002, *arguments)["model"]


def test_every_game_can_be_played_and_analysed(alea):
    _, api, _ = serve(alea)
    names = [game.name for game in api("Rules.ListGames").games]
    assert {"shecs+wounds", "standard+certain"} < set(names)
    for name in names:
        start = api("Rules.NewGame", game={"name": name}, seed=3).state.position
        where = {"game": {"name": name}, "position": start}
        best = api("Analysis.Analyse", **where, agent="mcts:sims=4").analysis.best
        played = api("Rules.ApplyAction", **where, action=best)
        after = api("Rules.ListActions", **where, history=[played.outcome.step])
        assert after.state == played.state
        assert all(sum(Fraction(o.odds) for o in action.outcomes) == 1 for action in after.actions)
    start = api("Rules.NewGame", game={"name": "shecs"}, seed=3).state.position
    assert start == alea.run("setup", "--game", "shecs", "--seed", 3).stdout.strip()


def test_an_attack_is_rolled_by_its_odds_or_given(alea):
    _, api, _ = serve(alea)
    where = {"game": DICE, "history": ["e2e4", "d7d5"]}
    attack = next(a for a in api("Rules.ListActions", **where).actions if a.action == "e4d5")
    assert [outcome.odds for outcome in attack.outcomes] == ["1/2", "1/2"]
    for outcome in attack.outcomes:
        assert api("Rules.ApplyAction", **where, action=outcome.step).outcome == outcome

    def rolls():
        return [api("Rules.ApplyAction", **where, action="e4d5", seed=n) for n in range(100)]

    assert 30 < sum(roll.outcome == attack.outcomes[0] for roll in rolls()) < 70
    assert rolls() == rolls()


def test_analysis_is_the_command_lines_and_counts_repetition(alea):
    _, api, _ = serve(alea)
    agent = "minimax:depth=3,eval=material"
    local = alea.json("analyse", "--game", DICE["name"], "--agent", agent, "--lines", 2)
    *_, last = api("Analysis.StreamAnalysis", game=DICE, agent=agent, lines=2, seed=1)
    assert last.done
    assert last.analysis.nodes == local["nodes"]
    assert [line.steps for line in last.analysis.lines] == [x["actions"] for x in local["lines"]]
    remote = f"remote:server={api.address},kind={agent.replace(':', ',')}"
    assert len(alea.json("analyse", "--agent", remote, "--lines", 2)["lines"]) == 2

    # Black lacks its queen, and can draw only by knowing what went before.
    start = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
    where = {"game": CHESS, "position": start, "agent": agent}
    saved = api("Analysis.Analyse", **where, history=(2 * SHUFFLE)[:-1]).analysis
    assert (saved.best, saved.white_value) == ("f6g8", 0)
    where["position"] = saved.state.position
    assert api("Analysis.Analyse", **where).analysis.white_value > 0.3
    assert not api(
        "Analysis.Analyse", game={"name": "pawngeon+wounds"}, agent="mcts"
    ).analysis.model_id
    over = api("Analysis.Analyse", game=CHESS, history=2 * SHUFFLE).analysis
    assert (over.best, over.state.reason) == ("", "repetition")


def test_searches_are_bounded_cancelled_and_drained(alea):
    limits = ["--threads", 1, "--max-queued-searches", 0, "--max-search-seconds", 1000]
    server, api, metric = serve(alea, *limits, "--drain-seconds", 0.1)
    assert api("Analysis.Analyse", **ENDLESS, timeout=2.5).analysis.cut_short

    search = api("Analysis.StreamAnalysis", **ENDLESS, timeout=1000)
    assert not next(search).done
    assert api.status("Analysis.Analyse", **ENDLESS) == StatusCode.RESOURCE_EXHAUSTED
    assert metric('alea_calls_total{method="Analyse",status="RESOURCE_EXHAUSTED"}') == 1
    assert "SERVING" in grpcurl(api.address, "grpc.health.v1.Health/Check")
    search.cancel()
    alea.wait_until(lambda: metric("alea_searches") == 0)

    search = api("Analysis.StreamAnalysis", **ENDLESS)
    next(search)
    server.terminate()
    *_, last = search
    assert last.done and last.analysis.cut_short and last.analysis.best
    assert server.wait(timeout=60) == 0


def test_a_request_is_only_data(alea):
    (alea.folder / "mine").write_text('extends = "chess"\n')
    (alea.folder / "book.epd").write_text("4k3/8/8/8/8/8/8/R3K3 w - -\n")
    _, api, _ = serve(alea)
    book = '[setup]\nname = "book"\nfile = "book.epd"\n'
    for request, cause in [
        ({"game": {"name": "mine"}}, "no game"),
        ({"game": {"name": "./mine"}}, "no game"),
        ({"game": {"toml": 'extends = "mine"'}}, "name a file"),
        ({"game": {"toml": book}}, "name a file"),
        ({"game": {"name": "book", "overrides": ["Setup.File=book.epd"]}}, "name a file"),
        ({"game": {"name": "book", "overrides": ['setup={file="book.epd"}']}}, "name a file"),
        ({"agent": "mcts:eval=mine"}, "eval cannot be"),
        ({"agent": f"mcts:eval=grpc://{api.address}"}, "eval cannot be"),
        ({"agent": f"remote:server={api.address}"}, "an agent cannot be"),
        ({"agent": "uci:cmd=true"}, "an agent cannot be"),
        ({"agent": "minimax:threads=8"}, "has no key"),
        ({"agent": "mcts:memory_mb=9999"}, "has no key"),
        ({"agent": "mcts:eval=uniform,EVAL=mine"}, "given twice"),
        ({"agent": "mcts:ms=60000"}, "up to 10000"),
        ({"agent": "mcts:sims=1000000000"}, "up to 100000000"),
        ({"position": "nonsense"}, "bad position"),
        ({"position": "x" * 300_000}, "limit"),
        ({"game": CHESS, "history": ["e2e4", "e2e4"]}, "history[1]"),
        ({"raw": b"\xff\xff\xff"}, "well-formed"),
    ]:
        with pytest.raises(grpc.RpcError) as refusal:
            api("Analysis.Analyse", **request)
        assert refusal.value.code() == StatusCode.INVALID_ARGUMENT
        assert cause in refusal.value.details()
    assert api.status("Rules.ListActions", position="x" * 2**24) == StatusCode.RESOURCE_EXHAUSTED
    assert api.status("Analysis.Analyse", model_id="mine") == StatusCode.NOT_FOUND
    assert api.status("Model.FetchModel", model_id="./mine") == StatusCode.NOT_FOUND
    assert api.status("SelfPlay.FetchWork") == StatusCode.FAILED_PRECONDITION
    assert len(re.findall("alea.v1.", grpcurl(api.address, "list"))) == 5
    # A remote agent keeps its book's name to itself.
    remote = f"remote:server={api.address},sims=4"
    alea.run("analyse", "--game", "book", "--set", "setup.file=book.epd", "--agent", remote)


def test_a_small_request_cannot_unpack_to_a_huge_one(alea):
    learner, address = alea.listen("learn", "--run", "run", "--remote-only", "--minutes", 10)
    api = Api(address)

    def peak_mb():
        status = Path(f"/proc/{learner.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    before = peak_mb()
    # Field 2, of 2**23 bytes, is four million empty games.
    games = b"\x12\x80\x80\x80\x04" + b"\x12\x00" * 2**22
    leaves = {"leaves": {"feature_counts": [0] * 10**6, "action_counts": [0] * 10**6}}
    for method, request in [
        ("SelfPlay.SubmitGames", {"raw": games}),
        ("Rules.ListActions", {"raw": b"\x1a\x00" * 2**22}),
        ("Evaluation.Evaluate", leaves),
    ]:
        with pytest.raises(grpc.RpcError, match="(?s)INVALID_ARGUMENT.*above the limit"):
            api(method, **request)
    for method in ("alea.v1.RulesService/ListActions", "grpc.health.v1.Health/Check"):
        for compression in (grpc.Compression.Gzip, grpc.Compression.Deflate):
            size = 2**27 if compression == grpc.Compression.Gzip else 2**10
            with pytest.raises(grpc.RpcError, match="(?s)UNIMPLEMENTED.*is disabled"):
                api.channel.unary_unary(f"/{method}")(bytes(size), compression=compression)
    assert peak_mb() - before < 100
    assert api.status("SelfPlay.FetchWork") == StatusCode.OK


def test_evaluation_streams_go_on_while_the_model_is_replaced(alea):
    learn_briefly(alea, "run")
    newer = learn_briefly(alea, "other", "--seed", 2)
    server, api, _ = serve(alea, "--run", "run", "--max-calls", 2)
    leaves = api("Rules.ListActions", encode=True).leaves
    first = api("Evaluation.Evaluate", leaves=leaves)
    assert len(first.logits) == len(api("Rules.ListActions").actions)
    for bad in (b"\xff\xff", {"leaves": {"feature_counts": [1]}}):
        status = api.status("Evaluation.EvaluateStream", batches=[{"leaves": leaves}, bad])
        assert status == StatusCode.INVALID_ARGUMENT

    watch = api("Model.WatchModels")
    assert next(watch).model.id == first.model_id
    batches = queue.SimpleQueue()
    stream = api("Evaluation.EvaluateStream", batches=iter(batches.get, None))
    batches.put({"leaves": leaves})
    assert next(stream).logits == first.logits
    assert api.status("Model.WatchModels") == StatusCode.RESOURCE_EXHAUSTED

    def list_model(name):
        with (alea.folder / "run/models.txt").open("a") as models:
            models.write(name + "\n")

    (alea.folder / "run/models/99999998-00000000.safetensors").write_text("half a model")
    list_model("99999998-00000000.safetensors")
    assert any("kept the earlier model" in line for line in server.stderr)
    shutil.move(newer, alea.folder / "run/models/99999999-00000000.safetensors")
    list_model("99999999-00000000.safetensors")
    assert next(watch).model.id == newer.stem
    batches.put({"leaves": leaves})
    batches.put({"leaves": leaves, "model_id": first.model_id})
    batches.put(None)
    assert [answer.model_id for answer in stream] == [newer.stem, first.model_id]
    server.terminate()
    with pytest.raises(grpc.RpcError) as ending:
        next(watch)
    assert ending.value.code() == StatusCode.UNAVAILABLE


def test_tokens_and_tls_guard_a_learner(alea, monkeypatch):
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert"
    names = ["-subj", "/CN=learner", "-addext", "subjectAltName=DNS:learner,DNS:localhost"]
    subprocess.run(["openssl", *make.split(), *names], cwd=alea.folder, check=True)
    (alea.folder / "token").write_text("may-submit\n")
    monkeypatch.setenv("ALEA_QUERY_TOKEN", "may-query")
    safety = ["--token-file", "token", "--tls-cert", "cert", "--tls-key", "key"]
    logs = ["--log-format", "json", "--server-file", "address", "--json"]
    learner = alea.start("learn", "--run", "run", "--minutes", 10, "--threads", 1, *safety, *logs)
    name = 'a "worker"\nof mine'
    worker = ["worker", "--server-file", "address", "--threads", 1, "--games", 2, "--name", name]
    trust = ["--tls-ca", "cert", "--tls-name", "learner"]
    sent = alea.json(*worker, *trust, "--token-file", "token", "--patience", 200)["games"]
    assert "may only query" in alea.refuses(*worker, *trust)
    for untrusting in ([], ["--tls-ca", "cert", "--tls-name", "another"]):
        assert "cannot reach" in alea.run(*worker, *untrusting, "--patience", 0, status=1).stderr

    address = (alea.folder / "address").read_text().strip().replace("127.0.0.1", "localhost")
    api = Api(address, grpc.ssl_channel_credentials((alea.folder / "cert").read_bytes()))
    for token in (None, "may-submi", "may-submitmay-submit"):
        assert api.status("Rules.ListGames", token=token) == StatusCode.UNAUTHENTICATED
    assert api.status("Model.FetchModel") == StatusCode.UNAUTHENTICATED
    assert api.status("SelfPlay.SubmitGames", token="may-query") == StatusCode.PERMISSION_DENIED
    assert api.status("SelfPlay.SubmitGames", token="may-submit") == StatusCode.INVALID_ARGUMENT
    assert api.channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"
    workers = api("SelfPlay.ListWorkers", token="may-query").workers
    assert {w.name: w.games for w in workers}[name] >= sent > 0

    monkeypatch.setenv("ALEA_TLS_CA", "cert")
    for agent in (f"mcts:sims=4,eval=grpc://{address}", f"remote:server={address},sims=4"):
        assert alea.json("analyse", "--agent", agent)["nodes"] == 4
    learner.terminate()
    report, log = learner.communicate(timeout=60)
    games = {worker["name"]: worker["games"] for worker in json.loads(report)["workers"]}
    assert games.keys() >= {name, "learner"}
    events = [json.loads(line) for line in log.splitlines()]
    assert any(event.get("worker") == name for event in events)
    assert any(event.get("status") == "PERMISSION_DENIED" for event in events)
    assert "may-submit" not in log


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("serve --token-file junk", "must hold one token"),
        ("serve --token-file word --query-token-file word", "must differ"),
        ("serve --token-file /dev/zero", "is not text"),
        ("serve --tls-cert /dev/zero --tls-key junk", "is not text"),
        ("serve --token-file huge", "larger than the limit"),
        ("serve --tls-cert huge --tls-key junk", "larger than the limit"),
        ("worker --server-file junk --tls-ca /dev/zero", "is not text"),
        ("serve --tls-cert junk", "--tls-key"),
        ("serve --tls-cert junk --tls-key junk", "no certificate"),
        ("serve --model junk --metrics 0.0.0.0:0", "--insecure"),
        ("serve --log-level loud", "log level"),
        ("worker", "--server"),
        ("worker --server-file junk", "HOST:PORT"),
        ("uci --agent remote:server=127.0.0.1:0", "UCI's clock"),
        ("analyse --agent remote:sims=4", "server=HOST:PORT"),
    ],
)
def test_bad_settings_are_named(alea, arguments, cause):
    (alea.folder / "junk").write_text("two words\n")
    (alea.folder / "word").write_text("word\n")
    (alea.folder / "huge").write_text("x" * (20 << 20))
    assert cause in alea.refuses(*arguments.split())


def test_a_remote_agent_knows_what_was_played_before_its_turn(alea):
    _, address = alea.listen("serve", "--threads", 1)
    without_queen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1"
    shuffle = "g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8"
    answer = alea.json(
        *("analyse", "--game", "chess", "--position", without_queen, "--after", shuffle),
        *("--agent", f"remote:server={address},kind=minimax,depth=2,eval=classic"),
    )
    assert (answer["best"], answer["white_value"]) == ("f3g1", 0)
