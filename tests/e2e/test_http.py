"""JSON over HTTP, and one server for many games."""

import contextlib
import http.client
import json
import shutil
import signal
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from google.protobuf import json_format
from test_service import CHESS, DICE, ENDLESS, Api, learn_briefly

JSON = {"Content-Type": "application/json"}


class Http:
    """A server, with a client that calls a method by its name, such as "Rules.NewGame"."""

    def __init__(self, alea, *arguments, tls=None):
        free = "127.0.0.1:0"
        listen = ["--listen", free, "--http", free, "--metrics", free]
        self.process = alea.start("serve", *listen, "--json", *arguments)
        self.ready = json.loads(self.process.stdout.readline())
        self.address, self.tls = self.ready["http"], tls

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection(self.address, timeout=120, context=self.tls)
        return http.client.HTTPConnection(self.address, timeout=120)

    def send(self, verb, path, body=None, headers=JSON):
        connection = self.connect()
        connection.request(verb, path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def ask(self, name, headers=(), raw=None, **fields):
        """The HTTP status, and the answer."""
        path = "/alea.v1.{}Service/{}".format(*name.split("."))
        response = self.send("POST", path, raw or json.dumps(fields), JSON | dict(headers))
        return response.status, json.loads(response.body)

    def __call__(self, name, **fields):
        status, answer = self.ask(name, **fields)
        assert status == 200, answer
        return answer

    def refusal(self, name, **fields):
        status, answer = self.ask(name, **fields)
        return status, answer.get("code")

    def metrics(self):
        connection = http.client.HTTPConnection(self.ready["metrics"], timeout=120)
        connection.request("GET", "/metrics")
        return connection.getresponse().read().decode()


def test_curl_gets_the_answer_of_grpc(alea, installed):
    server = Http(alea)
    request = {"game": DICE, "agent": "mcts:sims=50", "attacks": True}
    request["position"] = "4k3/7p/8/3r4/4P3/8/7P/4K3 w - - 0 1"
    url = f"http://{server.address}/alea.v1.AnalysisService/Analyse"
    curl = [installed("curl"), "--noproxy", "*", "--fail", "--json", json.dumps(request), url]
    analysis = json.loads(subprocess.check_output(curl))["analysis"]
    same = Api(server.ready["address"])("Analysis.Analyse", **request).analysis
    assert json_format.ParseDict(analysis | {"seconds": same.seconds}, type(same)()) == same
    assert 'alea_calls_total{method="Analyse",status="OK"} 2' in server.metrics()

    brief = server("Analysis.Analyse", **request, brief=True)["analysis"]
    assert (brief["best"], set(analysis) - set(brief)) == (analysis["best"], {"actions"})

    assert analysis["whiteWinningChance"] == pytest.approx((1 + analysis["whiteValue"]) / 2)
    (attack,) = analysis["attacks"]
    assert [valued["outcome"]["step"] for valued in attack["outcomes"]] == ["e4d5:0", "e4d5:1"]
    miss, hit = (valued["whiteValue"] for valued in attack["outcomes"])
    chance = attack["outcomes"][1]["outcome"]["probability"]
    assert miss < hit
    assert attack["whiteValue"] == pytest.approx((1 - chance) * miss + chance * hit, abs=1e-5)


def test_errors_are_those_of_the_connect_protocol(alea):
    server = Http(alea)
    bad = (400, "invalid_argument")
    for raw in (b"{", b"[]", b'{"gaem": {}}', b'{"seed": -1}', b"\xff\xfe", b"[" * 100_000):
        assert server.refusal("Rules.NewGame", raw=raw) == bad
    assert server.refusal("Rules.NewGame", game={"name": "/etc/passwd"}) == bad
    assert server.refusal("Rules.ListGames", headers={"Connect-Timeout-Ms": "soon"}) == bad
    assert server.refusal("Analysis.Analyse", modelId="gone") == (404, "not_found")
    assert server.refusal("SelfPlay.ListWorkers") == (400, "failed_precondition")
    assert server.refusal("Model.WatchModels") == (501, "unimplemented")
    assert server.refusal("Rules.Nothing") == (404, "unimplemented")
    assert server.refusal("Rules.ListGames", headers={"Content-Encoding": "gzip"})[0] == 501
    assert server.refusal("Rules.ListGames", headers={"Content-Type": "text/plain"})[0] == 415
    assert server.send("GET", "/alea.v1.RulesService/ListGames").status == 405
    padding = {f"Padding-{n}": "x" * 4000 for n in range(5)}
    assert server.refusal("Rules.ListGames", headers=padding) == (429, "resource_exhausted")
    too_long = {"Content-Length": str(2**24 + 1)}
    assert server.refusal("Rules.ListGames", headers=too_long) == (429, "resource_exhausted")
    assert server("Rules.NewGame", raw=b'\xef\xbb\xbf{"seed": "7"}\r\n')["seed"] == "7"

    binary = {"Content-Type": "application/proto"}
    assert b"chess960" in server.send("POST", "/alea.v1.RulesService/ListGames", b"", binary).body


def test_the_body_of_a_refused_request_is_never_taken_for_a_call(alea):
    server = Http(alea)
    head = "POST /alea.v1.RulesService/{} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n"
    inner = head.format("NewGame", 2) + "Content-Type: application/json\r\n\r\n{}"
    outer = head.format("ListGames", len(inner)) + "Origin: https://example.org\r\n\r\n"
    host, port = server.address.split(":")
    with socket.create_connection((host, port), timeout=120) as connection:
        connection.sendall(outer.encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 403")
        connection.sendall(inner.encode())
        connection.shutdown(socket.SHUT_WR)
        server.process.terminate()
        assert server.process.wait(120) == 0
        try:
            rest = connection.makefile("rb").read()
        except ConnectionResetError:
            rest = b""
    assert b"200 OK" not in rest


def test_only_named_origins_may_call(alea):
    server = Http(alea, "--allow-origin", "HTTPS://Game.example.org:443/")
    named, denied = "https://game.example.org", (403, "permission_denied")
    for origin in ("https://example.org", "null", "http://127.0.0.1:1", named + ".example.com"):
        assert server.refusal("Rules.ListGames", headers={"Origin": origin}) == denied
    rebound = {"Host": "example.com", "Origin": "http://example.com"}
    assert server.refusal("Rules.ListGames", headers=rebound) == denied
    assert server.send("GET", "/", headers={"Host": "example.com"}).status == 403
    for origin in (named, f"http://{server.address}"):
        server("Rules.ListGames", headers={"Origin": origin})
    asked = server.send("OPTIONS", "/alea.v1.RulesService/ListGames", headers={"Origin": named})
    assert 'alea_calls_total{method="ListGames",status="PERMISSION_DENIED"} 5' in server.metrics()
    assert (asked.status, asked.headers["Access-Control-Allow-Origin"]) == (204, named)

    assert "not an origin" in alea.refuses("serve", "--http", ":0", "--allow-origin", "*")
    assert "open to anyone" in alea.refuses("serve", "--http", "0.0.0.0:0")
    taken = alea.run("serve", "--listen", "127.0.0.1:0", "--http", server.address, status=1)
    assert "in use" in taken.stderr


def test_tokens_and_a_chain_of_certificates_guard_it(alea):
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for name, issuer in (("root", None), ("middle", "root"), ("leaf", "middle")):
        own = f"-keyout {name}.key -out {name} -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
        signed = f"-CA {issuer} -CAkey {issuer}.key" if issuer else ""
        subprocess.run(["openssl", *f"{make} {own} {signed}".split()], cwd=alea.folder, check=True)
    chain = "".join((alea.folder / name).read_text() for name in ("leaf", "middle"))
    for name, text in (("chain", chain), ("token", "may-submit"), ("query", "may-query")):
        (alea.folder / name).write_text(text)
    flags = "--tls-cert chain --tls-key leaf.key --token-file token --query-token-file query"
    server = Http(alea, *flags.split(), tls=ssl.create_default_context(cafile=alea.folder / "root"))
    query = {"Authorization": "Bearer may-query"}
    assert server("Rules.ListGames", headers=query)["games"]
    assert server.refusal("Rules.ListGames") == (401, "unauthenticated")
    assert server.refusal("SelfPlay.SubmitGames", headers=query) == (403, "permission_denied")
    assert server.send("GET", "/").status == 200


def test_deadlines_the_queue_and_draining_are_as_for_grpc(alea):
    limits = "--threads 1 --max-queued-searches 0 --max-search-seconds 200 --drain-seconds 0.2"
    server = Http(alea, *limits.split())
    hurried = server("Analysis.Analyse", headers={"Connect-Timeout-Ms": "1500"}, **ENDLESS)
    assert hurried["analysis"]["cutShort"]

    leaver = server.connect()
    leaver.request("POST", "/alea.v1.AnalysisService/Analyse", json.dumps(ENDLESS), JSON)
    alea.wait_until(lambda: "\nalea_searches 1" in server.metrics())
    assert server.refusal("Analysis.Analyse", game=CHESS) == (429, "resource_exhausted")
    leaver.close()
    alea.wait_until(lambda: "\nalea_searches 0" in server.metrics())

    def trickle(connection):
        with connection, contextlib.suppress(OSError):
            connection.sendall(b"POST / HTTP/1.1\r\nPadding: ")
            while server.process.poll() is None:
                connection.sendall(b"x")
                time.sleep(0.2)

    with ThreadPoolExecutor() as pool:
        pool.submit(trickle, socket.create_connection(server.address.split(":")))
        answer = pool.submit(server, "Analysis.Analyse", **ENDLESS)
        alea.wait_until(lambda: "\nalea_searches 1" in server.metrics())
        server.process.send_signal(signal.SIGTERM)
        assert answer.result()["analysis"]["cutShort"]
        try:
            assert server.process.wait(120) == 0
        finally:
            server.process.kill()


def test_a_weak_level_draws_afresh_for_each_move_and_each_session(alea):
    server = Http(alea)
    asked = {"game": CHESS, "agent": "minimax:nodes=2000,eval=classic,strength=0"}

    def best(**fields):
        return server("Analysis.Analyse", **asked, **fields)["analysis"]["best"]

    assert len({best(session=f"{n}") for n in range(8)}) > 3
    first_moves = [f"{file}2{file}3" for file in "abcdefgh"]
    assert len({best(seed=3, history=[move]) for move in first_moves}) > 3


def test_an_idle_server_uses_no_processor(alea):
    server = Http(alea)
    server("Analysis.Analyse", game=CHESS)

    def ticks():
        fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def is_still():
        before = ticks()
        time.sleep(0.5)
        return ticks() == before

    alea.wait_until(is_still)


def test_a_session_keeps_the_table_between_calls(alea):
    server = Http(alea, "--max-sessions", 1)

    def nodes(session):
        asked = {"game": CHESS, "agent": "minimax:depth=10,eval=classic", "session": session}
        return int(server("Analysis.Analyse", **asked, seed=1)["analysis"]["nodes"])

    fresh = nodes("")
    assert nodes("") == nodes("a") == fresh
    assert nodes("a") != fresh
    assert nodes("b") == nodes("a") == fresh


def test_each_game_gets_the_model_that_fits_it(alea):
    (alea.folder / "tiny.toml").write_text('name = "tiny"\nextends = "gardner+wounds"\n')
    (alea.folder / "plain.toml").write_text('name = "plain"\nextends = "los-alamos"\n')
    learn_briefly(alea, "a", "--game", "tiny.toml")
    shutil.copy(learn_briefly(alea, "b", "--game", "chess960+xd6h"), alea.folder / "b.safetensors")
    server = Http(alea, "--run", "a", "--model", "b.safetensors", "--game", "plain.toml")

    def model_for(name):
        asked = {"game": {"name": name}, "agent": "mcts:sims=2"}
        return server("Analysis.Analyse", **asked)["analysis"].get("modelId")

    games = server("Rules.ListGames")["games"]
    assert [game["name"] for game in games if not game.get("builtIn")] == ["plain", "tiny"]
    tiny, dice, *shipped = server("Model.ListModels")["models"]
    assert (model_for("tiny"), model_for("standard+xd6h")) == (tiny["id"], dice["id"])
    assert model_for("riisfeldt") in [model["id"] for model in shipped]
    assert model_for("plain") is None

    newer = learn_briefly(alea, "c", "--game", "chess960+xd6h", "--seed", 5)
    newer.replace(alea.folder / "b.safetensors")
    alea.wait_until(lambda: model_for("standard+xd6h") == newer.stem)
    newer = alea.json("learn", "--run", "a", "--minutes", 0.01)["model"]
    alea.wait_until(lambda: model_for("tiny") in newer)
