"""Measures a resnet on a GPU, and sparse self-play on many cores. Prints one JSON object.

./dev --torch python3 build && python3 tools/bench/gpu.py
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

ROOT = Path(__file__).resolve().parents[2]
# Without dice a simulation evaluates at most one position, so simulations are a fair count.
DICELESS = ["--game", "chess960", "--set", "rules.max_plies=40"]


@dataclass
class Alea:
    program: str
    folder: Path

    def json(self, *arguments: object) -> dict[str, Any]:
        command = [self.program, *map(str, arguments), "--json"]
        report: dict[str, Any] = json.loads(subprocess.check_output(command, cwd=self.folder))
        return report

    @contextmanager
    def serve(self, model: str, device: str) -> Iterator[str]:
        """A server on loopback, as its address."""
        command = [self.program, "serve", "--model", model, "--device", device]
        log = self.folder / "serve.log"
        with log.open("w") as file:
            server = subprocess.Popen(
                [*command, "--listen", "127.0.0.1:0"], cwd=self.folder, stderr=file
            )
        try:
            while not (found := re.search(r"listening on (\S+)\s", log.read_text())):
                if server.poll() is not None:
                    raise SystemExit(log.read_text())
                time.sleep(0.1)
            yield found[1]
        finally:
            server.terminate()
            server.wait()

    def simulations_per_second(self, agent: str, games: int, threads: int, *game: str) -> float:
        out = tempfile.mkdtemp(dir=self.folder)
        report = self.json(
            "selfplay",
            *game,
            "--agent",
            agent,
            "--games",
            games,
            "--threads",
            threads,
            "--out",
            out,
        )
        return float(report["nodes"] / report["seconds"])


def bare_rate(options: argparse.Namespace) -> float:
    """Positions a second through the trunk alone, with folded norms and no copies."""
    cuda = options.device == "cuda"
    kind = torch.bfloat16 if cuda else torch.float32
    width = options.width

    def tensor(*shape: int) -> torch.Tensor:
        values = torch.randn(*shape, device=options.device, dtype=kind).div_(3 * width**0.5)
        return values.contiguous(memory_format=torch.channels_last)

    planes, stem = tensor(options.batch, 12, 8, 8), tensor(width, 12, 3, 3)
    kernels = [tensor(width, width, 3, 3) for _ in range(2 * options.blocks)]
    bias = torch.zeros(width, device=options.device, dtype=kind)

    def forward() -> None:
        x = torch.conv2d(planes, stem, bias, padding=1).relu_()
        for first, second in zip(kernels[::2], kernels[1::2], strict=True):
            inner = torch.conv2d(x, first, bias, padding=1).relu_()
            x = torch.conv2d(inner, second, bias, padding=1).add_(x).relu_()

    step: Callable[[], None] = forward
    forward()
    if cuda:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            forward()
        step = graph.replay
    batches, began = 0, time.perf_counter()
    while time.perf_counter() - began < options.seconds:
        for _ in range(10):
            step()
        batches += 10
        if cuda:
            torch.cuda.synchronize()
    return float(batches * options.batch / (time.perf_counter() - began))


def resnet_flags(options: argparse.Namespace) -> list[object]:
    sizes = ["--tune", f"net.blocks={options.blocks}", "--tune", f"net.width={options.width}"]
    return ["--net", "resnet", "--device", options.device, "--threads", options.threads, *sizes]


def throughput(alea: Alea, options: argparse.Namespace) -> dict[str, float]:
    start = ["learn", "--run", "fresh", "--remote-only", "--minutes", 0.001]
    model = alea.json(*start, *DICELESS, *resnet_flags(options))["model"]
    games = options.games * options.threads
    bare = bare_rate(options)
    agent = f"mcts:sims=32,eval={model},device={options.device}"
    local = alea.simulations_per_second(agent, games, options.threads)
    with alea.serve(model, options.device) as address:
        agent = f"mcts:sims=32,eval=grpc://{address}"
        remote = alea.simulations_per_second(agent, games, options.threads)
    return {"bare": bare, "in_process": local, "grpc": remote, "grpc_over_bare": remote / bare}


def learning(alea: Alea, options: argparse.Namespace) -> dict[str, float]:
    """The last model of a short run against its first."""
    run = alea.json("learn", "--run", "short", "--minutes", options.minutes, *resnet_flags(options))
    first = min((alea.folder / "short/models").iterdir())
    agents = [f"mcts:sims=32,eval={m},device={options.device}" for m in (run["model"], first)]
    match = alea.json("match", *agents, "--games", options.games, "--threads", options.threads)
    scores = {key: match[key] for key in ("score", "score_low", "score_high")}
    return {"games": run["games"], "steps": run["steps"], **scores}


def scaling(alea: Alea, options: argparse.Namespace) -> dict[str, float]:
    alea.json("learn", "--run", "sparse", "--minutes", options.seconds / 60)
    one, many = (
        alea.simulations_per_second("mcts:sims=200,eval=sparse", options.games * threads, threads)
        for threads in (1, options.threads)
    )
    return {"one_core": one, "all_cores": many, "speed_up": many / one}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alea", default=str(ROOT / "build/bin/alea"))
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--blocks", type=int, default=10)
    parser.add_argument("--width", type=int, default=128)
    parser.add_argument("--batch", type=int, default=2048, help="of the bare forward pass")
    parser.add_argument("--threads", type=int, default=min(len(os.sched_getaffinity(0)), 16))
    parser.add_argument("--games", type=int, default=1024, help="for each thread, and in the match")
    parser.add_argument("--seconds", type=float, default=5, help="of the bare forward pass")
    parser.add_argument("--minutes", type=float, default=3, help="of the short run")
    options = parser.parse_args()
    if options.device == "cuda" and not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU; use a Python that has its CUDA build, or --device cpu")
    torch.set_num_threads(options.threads)

    with tempfile.TemporaryDirectory() as folder:
        alea = Alea(os.path.abspath(options.alea), Path(folder))
        report = {
            "device": torch.cuda.get_device_name() if options.device == "cuda" else "cpu",
            "torch": torch.__version__,
            "net": f"{options.blocks}x{options.width}",
            "threads": options.threads,
            "positions_per_second": throughput(alea, options),
            "short_run": learning(alea, options),
            "sparse_simulations_per_second": scaling(alea, options),
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
