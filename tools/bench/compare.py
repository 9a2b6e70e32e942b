"""Measures Alea beside its peers, in turns, and prints the ratios. `./dev bench` runs it.

Rates on one thread are for each second of CPU time, start-up included, so that other work on the
machine disturbs them little. Each figure is the median over the rounds.
"""

import argparse
import importlib.util
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

Measure = Callable[[], float]

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
MIDDLEGAME = "r2q1rk1/pp2bppp/2n1bn2/3p2B1/3N4/2N1P3/PP2BPPP/R2Q1RK1 b - - 0 11"
# Prints the simulations a second of OpenSpiel's C++ MCTS, with one random rollout.
OPEN_SPIEL_MCTS = """
import time, pyspiel
game = pyspiel.load_game("chess")
bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2, 500, 1000, False, 1, False)
start = time.process_time()
bot.step(game.new_initial_state())
print(500 / (time.process_time() - start))
"""


@dataclass
class Row:
    """Our rate at some work, and another's to compare it with."""

    work: str
    ours: Measure
    peer_name: str = ""
    peer: Measure | None = None


def run(command: list[str], stdin: str = "") -> tuple[str, float]:
    """Returns what the command prints, and the CPU seconds that it took."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr, used() - before


def find_engine(name: str) -> str | None:
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/games")


def engine_rate(engine: str, commands: str) -> float:
    """Nodes a second of a Stockfish, less the time that it takes to start and load its net."""
    _, idle = run([engine], "isready\ngo depth 1\n")
    output, seconds = run([engine], commands + "\n")
    return int(re.findall(r"Nodes searched\s*: (\d+)", output)[-1]) / (seconds - idle)


def open_spiel_rate() -> float:
    return float(run([sys.executable, "-c", OPEN_SPIEL_MCTS])[0].split()[0])


class Alea:
    def __init__(self, program: str, scratch: Path) -> None:
        self.program = program
        self.scratch = scratch

    def report(self, *arguments: str) -> tuple[dict[str, Any], float]:
        output, seconds = run([self.program, *arguments, "--json"])
        return json.loads(output.splitlines()[0]), seconds

    def rate(self, count: str, *arguments: str) -> float:
        report, seconds = self.report(*arguments, "--threads", "1")
        return float(report[count]) / seconds

    def selfplay_rate(self, count: str, *arguments: str) -> float:
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            return self.rate(count, "selfplay", "--out", out, *arguments)

    def playout_rate(self, game: str) -> float:
        report = json.loads(run([str(Path(self.program).with_name("playouts")), game, "20000"])[0])
        return float(report["plies"] / report["seconds"])

    def selfplay_wall_rate(self, threads: int, *arguments: str) -> float:
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            report, _ = self.report("selfplay", "--out", out, "--threads", str(threads), *arguments)
        return float(report["nodes"] / report["seconds"])


def search_rows(alea: Alea, model: str) -> list[Row]:
    def by(name: str, commands: str) -> Measure | None:
        engine = find_engine(name)
        return partial(engine_rate, engine, commands) if engine else None

    def analyse(game: str, agent: str, *flags: str) -> Measure:
        return partial(alea.rate, "nodes", "analyse", "--game", game, "--agent", agent, *flags)

    middlegame = ["--position", MIDDLEGAME]
    classic = analyse("chess", "minimax:nodes=4000000,eval=classic", *middlegame)
    classical = "bench 16 1 12 default depth classical"
    perft = ["perft", "--game", "chess", "--position", KIWIPETE, "--depth", "5"]
    return [
        Row(
            "perft, Kiwipete",
            partial(alea.rate, "nodes", *perft),
            "Stockfish",
            by("stockfish", f"position fen {KIWIPETE}\ngo perft 5"),
        ),
        Row(
            "minimax nodes with classic",
            classic,
            "Stockfish, classical",
            by("stockfish", classical),
        ),
        Row(
            "minimax nodes with classic",
            classic,
            "Fairy-Stockfish",
            by("fairy-stockfish", "bench 16 1 11 default depth"),
        ),
        Row(
            "minimax nodes with the net",
            analyse("chess960+riisfeldt", f"minimax:nodes=3000000,eval={model}", *middlegame),
            "Stockfish, NNUE",
            by("stockfish", "bench 16 1 12 default depth NNUE"),
        ),
        Row(
            "MCTS simulations with one rollout",
            analyse("chess", "mcts:sims=30000,eval=rollout"),
            "OpenSpiel",
            open_spiel_rate if importlib.util.find_spec("pyspiel") else None,
        ),
    ]


def rows_for(alea: Alea, model: str) -> list[Row]:
    stockfish = find_engine("stockfish")

    def by_stockfish(commands: str) -> Measure | None:
        return partial(engine_rate, stockfish, commands) if stockfish else None

    mcts = ["--agent", f"mcts:sims=200,eval={model}", "--games", "100"]
    rows = [
        Row(
            "perft, start position",
            partial(alea.rate, "nodes", "perft", "--game", "chess", "--depth", "6"),
            "Stockfish",
            by_stockfish("go perft 6"),
        ),
        Row(
            "MCTS simulations with the net",
            partial(alea.selfplay_rate, "nodes", *mcts),
            "Stockfish, NNUE",
            by_stockfish("bench 16 1 12 default depth NNUE"),
        ),
        Row(
            "the same on two threads, wall time",
            partial(alea.selfplay_wall_rate, 2, *mcts),
            "one thread",
            partial(alea.selfplay_wall_rate, 1, *mcts),
        ),
    ]
    rows += search_rows(alea, model)
    table = str(Path(__file__).resolve().parents[2] / "examples/table.toml")
    for combat in ["certain", "riisfeldt", "table", "wounds", "xd6h"]:
        game = table if combat == "table" else f"chess960+{combat}"
        rows.append(Row(f"random playouts, {combat}", partial(alea.playout_rate, game)))
    recorded = partial(alea.selfplay_rate, "plies", "--agent", "random", "--games", "15000")
    return [*rows, Row("random self-play into records", recorded)]


def measure(row: Row, rounds: int) -> str:
    pairs = [(row.ours(), row.peer() if row.peer else 0) for _ in range(rounds)]
    line = f"{row.work:<38}{statistics.median(ours for ours, _ in pairs):>14,.0f}"
    if row.peer is None:
        return f"{line}  ({row.peer_name} is not installed)" if row.peer_name else line
    peer = statistics.median(peer for _, peer in pairs)
    ratio = statistics.median(ours / peer for ours, peer in pairs)
    return f"{line}  {row.peer_name:<22}{peer:>14,.0f}{ratio:>8.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--alea", required=True, help="the program to measure")
    parser.add_argument("--model", help="a model or a run; the default is learned in 15 s")
    parser.add_argument("--rounds", type=int, default=3, help="how often to measure each row")
    parser.add_argument("--only", default="", help="measures only the rows that hold this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        alea = Alea(options.alea, Path(scratch))
        model = options.model or f"{scratch}/run"
        if not options.model:
            alea.report("learn", "--run", model, "--minutes", "0.25")
        print(f"{'work':<38}{'each second':>14}  {'peer':<22}{'each second':>14}{'ratio':>8}")
        for row in rows_for(alea, model):
            if options.only in row.work:
                print(measure(row, options.rounds), flush=True)


if __name__ == "__main__":
    main()
