"""Measures `Analyse` over HTTP: its rate beside the same search in process, and an overload.

    ./dev run python tools/bench/http_service.py [--seconds S]

Memory and CPU time come from /proc, so it needs Linux.
"""

import argparse
import asyncio
import itertools
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from service import cpu_seconds, running

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools/python/src"))

import alea  # noqa: E402

GAME = "chess960+riisfeldt"
GAMES = 16
AGENT = "mcts:sims=200,reuse=false"
HEAD = (
    "POST /alea.v1.AnalysisService/Analyse HTTP/1.1\r\n"
    "Host: localhost\r\nContent-Type: application/json\r\n"
)
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Server:
    def __init__(self, pid: int, address: str) -> None:
        self.pid = pid
        self.host, self.port = address.split(":")

    def megabytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1024

    async def connect(self) -> Streams:
        return await asyncio.open_connection(self.host, self.port)


@contextmanager
def serving(program: str) -> Iterator[Server]:
    free = "127.0.0.1:0"
    command = [program, "serve", "--threads", "1", "--listen", free, "--http", free, "--json"]
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        yield Server(process.pid, json.loads(process.stdout.readline())["http"])


def stored_games(program: str) -> list[dict[str, Any]]:
    """Those that `seconds_in_process` plays."""
    with tempfile.TemporaryDirectory() as folder:
        alea.play_games(alea.Agent(AGENT, GAME), games=GAMES, seed=1, out=folder)
        lines = subprocess.check_output([program, "records", "export", folder, "--json"])
    return [json.loads(line) for line in lines.splitlines()]


def requests_of(games: list[dict[str, Any]], has_history: bool, **fields: Any) -> list[bytes]:
    """One for each ply."""
    variant, requests = alea.load_game(GAME), []
    for game in games:
        state = variant.parse(game["start"])
        for step in game["actions"]:
            start, history = (state.start, state.history) if has_history else (state.text, [])
            asked = {"game": {"name": GAME}, "position": start, "history": history, **fields}
            body = json.dumps(asked)
            requests.append(f"{HEAD}Content-Length: {len(body)}\r\n\r\n{body}".encode())
            state.apply(step)
    return requests


async def call(streams: Streams, request: bytes) -> tuple[str, bool]:
    """The HTTP status, and whether the connection stays open."""
    reader, writer = streams
    writer.write(request)
    head = (await reader.readuntil(b"\r\n\r\n")).decode()
    await reader.readexactly(int(re.findall(r"Content-Length: (\d+)", head)[0]))
    return head.split()[1], "Connection: close" not in head


async def seconds_a_call(server: Server, requests: list[bytes]) -> float:
    streams, start = await server.connect(), cpu_seconds(server.pid)
    for request in requests:
        status, is_open = await call(streams, request)
        assert status == "200"
        if not is_open:
            streams[1].close()
            streams = await server.connect()
    streams[1].close()
    return (cpu_seconds(server.pid) - start) / len(requests)


def seconds_in_process() -> float:
    agent, start = alea.Agent(AGENT, GAME), time.process_time()
    records = alea.play_games(agent, games=GAMES, seed=1, threads=1)
    return (time.process_time() - start) / sum(map(len, records))


async def overload(server: Server, requests: list[bytes], rate: float, seconds: float) -> None:
    """Calls come at `rate` a second, each on a new connection, whatever became of the others."""
    statuses: Counter[str] = Counter()

    async def one(request: bytes) -> None:
        try:
            streams = await server.connect()
            statuses[(await call(streams, request))[0]] += 1
            streams[1].close()
        except (OSError, EOFError) as error:
            statuses[type(error).__name__] += 1

    start, memory, calls = time.monotonic(), {}, []
    for n in range(int(rate * seconds)):
        await asyncio.sleep(start + n / rate - time.monotonic())
        calls.append(asyncio.create_task(one(requests[n % len(requests)])))
        if n % 50 == 0:
            memory[int(6 * n / rate / seconds)] = server.megabytes()
    await asyncio.gather(*calls)
    print(f"{rate:.0f} calls a second: {dict(statuses)}; MB by sixths: {list(memory.values())}")


def compare(name: str, server: Server, requests: list[bytes]) -> None:
    rounds = [
        (seconds_in_process(), asyncio.run(seconds_a_call(server, requests))) for _ in range(7)
    ]
    own, served = (1e6 * statistics.median(times) for times in zip(*rounds, strict=True))
    ratios = sorted(own / served for own, served in rounds)
    print(f"{name}: {served:.0f} us of the server's CPU time, and {own:.0f} in process;", end=" ")
    print(f"{ratios[3]:.0%} of the rate ({ratios[0]:.0%} to {ratios[-1]:.0%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alea", default=str(ROOT / "build/bin/alea"))
    parser.add_argument("--seconds", type=float, default=60, help="of the overload")
    options = parser.parse_args()
    games = stored_games(options.alea)
    with serving(options.alea) as server:
        for has_history, brief in itertools.product((False, True), repeat=2):
            requests = requests_of(games, has_history, agent=AGENT, brief=brief)
            compare(f"{has_history=}, {brief=}", server, requests)
        if options.seconds > 0:
            requests = requests_of(games[:1], True, agent="mcts:sims=10000")
            rate = 10 / asyncio.run(seconds_a_call(server, requests))
            asyncio.run(overload(server, requests, rate, options.seconds))


if __name__ == "__main__":
    main()
