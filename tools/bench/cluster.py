"""Emulates a cluster on a small machine, to see whether one learner can feed it.

    ./dev run python tools/bench/cluster.py [--cores 100 1000] [--minutes 20] [--keep DIR]

The learner, the workers and gRPC are the real ones. The workers have a thread for each core of the
cluster, so as many games are in flight as there, and all run slower by the same factor. The learner
is slowed by that factor too: it is stopped whenever it has had more than one core's share of the
workers' CPU time. Its last model then plays that of a reference run, in which one thread played for
as long and the learner had all the time that it wanted. It needs Linux.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Figures = dict[str, Any]
Process = subprocess.Popen[str]
# Without a limit the learner takes about this share of the workers' time.
FREE_SHARE = 0.16


def cpu_seconds(process: Process) -> float:
    """By the clock that clock_getcpuclockid gives, which is finer than /proc's."""
    return time.clock_gettime(~process.pid << 3 | 2)


def idle_seconds() -> float:
    """Summed over the machine's cores."""
    return int(Path("/proc/stat").read_text().split()[4]) / os.sysconf("SC_CLK_TCK")


@dataclass
class Cluster:
    name: str
    workers: int
    threads: int
    # Of the workers' CPU time. None is no limit.
    learner_share: float | None

    @staticmethod
    def of(cores: int) -> "Cluster":
        workers = min(cores, 25)
        return Cluster(f"{cores}-cores", workers, round(cores / workers), 1 / cores)


def pace(learner: Process, workers: list[Process], share: float | None, seconds: float) -> Figures:
    """Holds the learner to its share, until the workers have had their time."""
    learner_start, clock = cpu_seconds(learner), idle_seconds()
    played = learned = allowed = 0.0
    running, turn = True, min(0.008, 3 * (share or 1))
    while played < seconds and all(p.poll() is None for p in [learner, *workers]):
        played = sum(map(cpu_seconds, workers))
        learned = cpu_seconds(learner) - learner_start
        if share is None:
            time.sleep(0.1)
            continue
        # Time passes for the learner while all workers wait, too. What it leaves unused is gone.
        before, clock = clock, played + idle_seconds()
        allowed = min(allowed + share * (clock - before), learned + 2 * turn)
        # Stopping all of its threads costs it time, so it runs in turns of some length.
        if (learned >= allowed) if running else (learned + turn <= allowed):
            running = not running
            learner.send_signal(signal.SIGCONT if running else signal.SIGSTOP)
        time.sleep(0.002 if running else 0.02)
    return {"playing_minutes": played / 60, "learner_share": learned / played}


def last_progress(run: Path) -> Figures:
    """How the learner was doing at three quarters of the run."""
    lines = map(json.loads, (run / "metrics.jsonl").read_text().splitlines())
    progress = [line for line in lines if "reuse" in line]
    late: Figures = next(
        (p for p in progress if p["cpu_seconds"] >= 0.75 * progress[-1]["cpu_seconds"]), {}
    )
    return {key: late.get(key) for key in ("sims", "reuse", "games_in_flight", "queued_games")}


def learn(options: argparse.Namespace, cluster: Cluster, run: Path) -> Figures:
    log = run.with_suffix(".log")
    env = os.environ | {"ALEA_TIMEOUT_SCALE": str(min(cluster.workers * cluster.threads, 1000))}
    with ExitStack() as stack:
        errors = stack.enter_context(log.open("w"))

        def start(*arguments: object, niceness: int = 0) -> Process:
            words = ["nice", f"-n{niceness}", options.alea, *arguments, "--json"]
            process = subprocess.Popen(
                list(map(str, words)), stdout=subprocess.PIPE, stderr=errors, text=True, env=env
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        budget = options.minutes * (1.005 + (cluster.learner_share or FREE_SHARE))
        learner = start(
            *("learn", "--game", options.game, "--run", run, "--seed", options.seed),
            *("--cpu-minutes", budget, "--remote-only", "--threads", 1, *options.learn),
        )
        while not (listening := re.search(r"listening on (\S+)\n", log.read_text())):
            if learner.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.05)
        work = ["worker", "--server", listening[1], "--threads", cluster.threads]
        # A learner has a core of its own, and never queues behind the workers' threads.
        niceness = 19 if cluster.learner_share else 0
        workers = [
            start(*work, "--patience", 1e6, niceness=niceness) for _ in range(cluster.workers)
        ]
        figures = pace(learner, workers, cluster.learner_share, 60 * options.minutes)
        for process in [learner, *workers]:
            process.terminate()
            process.send_signal(signal.SIGCONT)
        outputs = [process.communicate()[0] for process in [learner, *workers]]
    if not all(outputs):
        sys.exit(log.read_text())
    learned, *worked = map(json.loads, outputs)
    figures["playing_share"] = sum(worker["playing_share"] for worker in worked) / len(worked)
    return figures | {key: learned[key] for key in ("games", "steps")} | last_progress(run)


def strength(options: argparse.Namespace, run: Path, reference: Path) -> Figures:
    agents = [f"mcts:sims=200,eval={folder}" for folder in (run, reference)]
    flags = ["--game", options.game, "--games", options.games, "--seed", options.seed + 9000]
    match = json.loads(
        subprocess.check_output([options.alea, "match", *agents, *map(str, flags), "--json"])
    )
    return {key: match[key] for key in ("elo", "elo_low", "elo_high")}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--alea", default=str(Path(__file__).parents[2] / "build/bin/alea"))
    parser.add_argument("--cores", type=int, nargs="*", default=[100, 1000])
    parser.add_argument("--minutes", type=float, default=20, help="of the workers' CPU time")
    parser.add_argument("--game", default="chess960")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=2000, help="of each match; 0 plays none")
    parser.add_argument("--keep", type=Path, help="keeps the runs here, and reuses the reference")
    parser.add_argument("learn", nargs="*", help="more flags for learn, after --")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        reference = folder / "reference"
        clusters = list(map(Cluster.of, options.cores))
        if options.games and not reference.exists():
            clusters.insert(0, Cluster(reference.name, 1, 1, None))
        for cluster in clusters:
            run = folder / cluster.name
            if run.exists():
                sys.exit(f"{run} is already there")
            figures = learn(options, cluster, run)
            if options.games and run != reference:
                figures |= strength(options, run, reference)
            print(json.dumps({"run": cluster.name} | figures), flush=True)


if __name__ == "__main__":
    main()
