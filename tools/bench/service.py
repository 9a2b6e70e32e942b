"""Measures the service over loopback, with its clients on the same cores.

    ./dev run python tools/bench/service.py [PART ...]

Memory and CPU time come from /proc, so it needs Linux.
"""

import argparse
import importlib
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

# The checkout's own package has the messages.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python/src"))
grpc: Any = importlib.import_module("grpc")
analysis, evaluation, rules = (
    importlib.import_module(f"alea.v1.{name}_service_pb2")
    for name in ("analysis", "evaluation", "rules")
)
Figures = dict[str, Any]


@contextmanager
def running(*command: object, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Server:
    """A running `serve` or `learn`."""

    def __init__(self, process: "subprocess.Popen[str]", log: Path) -> None:
        self.process = process
        while not re.search("listening on", log.read_text()):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.05)
        self.metrics, self.address = re.findall(r'"address":"(.*?)"', log.read_text())
        self.channel = grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)])

    def method(self, path: str, response: Any, shape: str = "unary_unary") -> Any:
        return getattr(self.channel, shape)(
            f"/alea.v1.{path}", lambda request: request.SerializeToString(), response.FromString
        )

    def metric(self, name: str) -> float:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.metrics}/metrics") as page:
            return float(re.findall(rf"^{name} (\S+)$", page.read().decode(), re.MULTILINE)[0])

    def megabytes(self, field: str) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) // 1024


def cpu_seconds(pid: int, thread: int | None = None) -> float:
    stat = Path(f"/proc/{pid}/task/{thread}/stat" if thread else f"/proc/{pid}/stat").read_text()
    return sum(map(int, stat.rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.alea, self.seconds, self.folder = options.alea, options.seconds, folder
        self.worker_count, self.first_games = options.workers, options.first_games

    @contextmanager
    def server(self, *arguments: object) -> Iterator[Server]:
        log = self.folder / "log"
        loopback = ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--log-format", "json"]
        with (
            log.open("w") as errors,
            running(self.alea, *arguments, *loopback, stderr=errors) as process,
        ):
            yield Server(process, log)

    def evaluation(self) -> Figures:
        """A sparse net's rate in batches of 256, and the time for one leaf, from one client."""
        with self.server("serve", "--run", self.new_run()) as server:
            leaves = self.leaves(server, 256)
            batch = evaluation.EvaluateStreamRequest()
            for leaf in leaves:
                batch.leaves.MergeFrom(leaf)
            unary = server.method("EvaluationService/Evaluate", evaluation.EvaluateResponse)
            stream = server.method(
                "EvaluationService/EvaluateStream",
                evaluation.EvaluateStreamResponse,
                "stream_stream",
            )
            figures: Figures = {}
            whole = evaluation.EvaluateRequest(leaves=batch.leaves)
            ways: dict[str, Callable[[], Iterator[Any]]] = {
                "call": lambda: (unary(whole) for _ in self.for_a_while()),
                "stream": lambda: stream(batch for _ in self.for_a_while()),
            }
            for way, answers in ways.items():
                start, cpu = time.perf_counter(), cpu_seconds(server.process.pid)
                count = sum(len(answer.mover_values) for answer in answers())
                cpu = cpu_seconds(server.process.pid) - cpu
                figures[f"{way}_leaves_per_second"] = round(count / (time.perf_counter() - start))
                figures[f"{way}_leaves_per_server_cpu_second"] = round(count / cpu)
            single = evaluation.EvaluateRequest(leaves=leaves[20])
            times = [milliseconds(lambda: unary(single)) for _ in self.for_a_while()]
            percentiles = statistics.quantiles(times, n=100)
            return figures | {"single_ms_p50": percentiles[49], "single_ms_p99": percentiles[98]}

    def overload(self) -> Figures:
        """Ten callers for each place that the server has, calling again as soon as refused."""
        searches, queued = 2, 6
        limits = ["--threads", searches, "--max-queued-searches", queued]
        with self.server("serve", "--run", self.new_run(), *limits) as server:
            analyse = server.method("AnalysisService/Analyse", analysis.AnalyseResponse)
            health = server.channel.unary_unary("/grpc.health.v1.Health/Check")

            def ask() -> Counter[str]:
                statuses: Counter[str] = Counter()
                for _ in self.for_a_while():
                    try:
                        analyse(analysis.AnalyseRequest(agent="mcts:ms=50"), timeout=30)
                        statuses["OK"] += 1
                    except grpc.RpcError as error:
                        statuses[error.code().name] += 1
                        time.sleep(0.05)
                return statuses

            statuses: Counter[str] = Counter()
            checks, memory = [], []
            callers = 10 * (searches + queued)
            with ThreadPoolExecutor(callers) as pool:
                for _ in range(4):
                    calls = [pool.submit(ask) for _ in range(callers)]
                    for _ in self.for_a_while():
                        checks.append(health(b"", timeout=1) == b"\x08\x01")
                        time.sleep(0.1)
                    statuses += sum((call.result() for call in calls), Counter())
                    memory.append(server.megabytes("VmHWM"))
            return {"statuses": statuses, "healthy": all(checks), "peak_mb_by_round": memory}

    def workers(self) -> Figures:
        """Many worker processes on one learner."""
        with self.learner("crowd") as server, ExitStack() as stack:
            for _ in range(self.worker_count):
                stack.enter_context(self.worker(server, "nice"))
            while server.metric("alea_workers") < self.worker_count:
                time.sleep(0.5)
            time.sleep(4 * self.seconds)
            return {
                "workers": server.metric("alea_workers"),
                "games": server.metric("alea_games_total"),
                "queued_positions": server.metric("alea_queued_positions"),
                "learner_peak_mb": server.megabytes("VmHWM"),
            }

    def feeding(self) -> Figures:
        """What a game costs the learner and one worker, once the run is past its first games."""
        with self.learner("single") as server, self.worker(server) as worker:
            pid = server.process.pid

            def counts() -> list[float]:
                names = ["games", "positions", "submitted_bytes", "model_bytes"]
                disk = sum(file.stat().st_size for file in self.folder.glob("single/records/*"))
                times = [cpu_seconds(pid), cpu_seconds(pid, pid), cpu_seconds(worker.pid)]
                return [*(server.metric(f"alea_{name}_total") for name in names), disk, *times]

            while server.metric("alea_games_total") < self.first_games:
                time.sleep(0.5)
            before = counts()
            time.sleep(4 * self.seconds)
            games, *rest = (now - then for now, then in zip(counts(), before, strict=True))
            plies, sent, models, disk, learner, training, playing = (x / games for x in rest)
            return {
                "plies_per_game": plies,
                "sent_bytes_per_game": sent,
                "model_bytes_per_game": models,
                "disk_bytes_per_game": disk,
                "training_thread_ms_per_game": 1000 * training,
                "other_learner_threads_ms_per_game": 1000 * (learner - training),
                "worker_ms_per_game": 1000 * playing,
            }

    def new_run(self) -> Path:
        """A net of the default size. Its speed does not depend on what it has learned."""
        run = self.folder / "new"
        learn = [str(self.alea), "learn", "--run", str(run), "--minutes", "0.001"]
        subprocess.run(learn, check=True, capture_output=True)
        return run

    def learner(self, name: str) -> Any:
        # Without its strength matches, which take a fixed share of the time.
        quiet = ["--tune", "metrics.strength_share=0"]
        run = ["--run", self.folder / name, "--minutes", 600]
        return self.server("learn", *run, "--remote-only", "--threads", 1, *quiet)

    def worker(self, server: Server, *wrapper: str) -> Any:
        command = [self.alea, "worker", "--server", server.address, "--threads", 1]
        return running(*wrapper, *command, stderr=subprocess.DEVNULL)

    def for_a_while(self) -> Iterator[None]:
        end = time.perf_counter() + self.seconds
        while time.perf_counter() < end:
            yield

    @staticmethod
    def leaves(server: Server, count: int) -> list[Any]:
        """The positions of the first 60 plies of games that take arbitrary actions."""
        list_actions = server.method("RulesService/ListActions", rules.ListActionsResponse)
        leaves: list[Any] = []
        history: list[str] = []
        while len(leaves) < count:
            now = list_actions(rules.ListActionsRequest(history=history, encode=True))
            if not now.actions or len(history) == 60:
                history = []
                continue
            leaves.append(now.leaves)
            history.append(now.actions[7919 * len(leaves) % len(now.actions)].outcomes[-1].step)
        return leaves


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parts = ["evaluation", "overload", "feeding", "workers"]
    parser = argparse.ArgumentParser(description="Measures the service over loopback.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--alea", type=Path, default=Path("build/bin/alea"))
    parser.add_argument("--seconds", type=float, default=5, help="for each measurement")
    parser.add_argument("--workers", type=int, default=200)
    parser.add_argument("--first-games", type=int, default=10_000, help="before feeding counts")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in options.parts or parts:
            figures = getattr(bench, part)()
            rounded = {k: round(v, 2) if isinstance(v, float) else v for k, v in figures.items()}
            print(json.dumps({"part": part} | rounded), flush=True)


if __name__ == "__main__":
    main()
