"""Measures Alea beside its peers, in turns, and prints the ratios. `./dev bench` runs it.

Rates on one thread are for each second of CPU time, so that other work on the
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

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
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
        # Both sides of a row of searches get these positions.
        self.positions = scratch / "positions.fen"
        self.positions.write_text("\n".join(self.report("bench")[0]["positions"]) + "\n")

    def report(self, *arguments: str) -> tuple[dict[str, Any], float]:
        output, seconds = run([self.program, *arguments, "--json"])
        return json.loads(output.splitlines()[0]), seconds

    def rate(self, count: str, *arguments: str) -> float:
        report, seconds = self.report(*arguments, "--threads", "1")
        return float(report[count]) / seconds

    def openings(self, game: str) -> Path:
        out = str(self.scratch / game)
        flags = ["--agent", "random", "--games", "6", "--set", "rules.max_plies=6"]
        self.report("selfplay", "--game", game, "--out", out, *flags)
        games = run([self.program, "records", "export", out])[0].splitlines()
        path = self.scratch / f"{game}.fen"
        path.write_text("".join(json.loads(line)["end"] + "\n" for line in games))
        return path

    def search_rate(self, game: str, agent: str, positions: Path | None = None) -> float:
        """Nodes a second, less the time that it takes to start, as for a peer."""
        _, idle = run([self.program, "analyse", "--game", game, "--agent", "minimax:nodes=1"])
        flags = ["--game", game, "--agent", agent, "--positions", str(positions or self.positions)]
        output, seconds = run([self.program, "analyse", *flags, "--no-attacks", "--json"])
        nodes = sum(int(json.loads(line)["nodes"]) for line in output.splitlines())
        return nodes / (seconds - idle)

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


def by_engine(name: str, commands: str) -> Measure | None:
    engine = find_engine(name)
    return partial(engine_rate, engine, commands) if engine else None


def search_rows(alea: Alea, model: str) -> list[Row]:
    def perft_row(name: str, position: str, depth: int) -> Row:
        flags = ["--game", "chess", "--position", position, "--depth", str(depth)]
        peer = by_engine("stockfish", f"position fen {position}\ngo perft {depth}")
        return Row(
            f"perft, {name}", partial(alea.rate, "nodes", "perft", *flags), "Stockfish", peer
        )

    def searches(engine: str, nodes: int, evaluator: str) -> Measure | None:
        return by_engine(engine, f"bench 16 1 {nodes} {alea.positions} nodes {evaluator}")

    classic = partial(alea.search_rate, "chess", "minimax:nodes=500000,eval=classic")
    nnue = searches("stockfish", 200_000, "NNUE")
    mcts = ["--agent", f"mcts:sims=200,eval={model}", "--games", "100"]
    rollouts = ["analyse", "--game", "chess", "--agent", "mcts:sims=30000,policy=uct"]
    return [
        perft_row("start position", START, 6),
        perft_row("Kiwipete", KIWIPETE, 5),
        Row(
            "minimax nodes with classic",
            classic,
            "Stockfish, classical",
            searches("stockfish", 300_000, "classical"),
        ),
        Row(
            "minimax nodes with classic",
            classic,
            "Fairy-Stockfish",
            searches("fairy-stockfish", 100_000, "classical"),
        ),
        Row(
            "minimax nodes with the net",
            partial(alea.search_rate, "chess960+riisfeldt", f"minimax:nodes=500000,eval={model}"),
            "Stockfish, NNUE",
            nnue,
        ),
        Row(
            "MCTS simulations with the net",
            partial(alea.selfplay_rate, "nodes", *mcts),
            "Stockfish, NNUE",
            nnue,
        ),
        Row(
            "the same on two threads, wall time",
            partial(alea.selfplay_wall_rate, 2, *mcts),
            "one thread",
            partial(alea.selfplay_wall_rate, 1, *mcts),
        ),
        Row(
            "MCTS simulations with one rollout",
            partial(alea.rate, "nodes", *rollouts),
            "OpenSpiel",
            open_spiel_rate if importlib.util.find_spec("pyspiel") else None,
        ),
    ]


def variant_rows(alea: Alea) -> list[Row]:
    """The general board. Both searches get the positions of a few short random games."""
    rows = []
    for game, depth in [("capablanca", 5), ("los-alamos", 7), ("shatranj", 6)]:
        name = game.replace("-", "")
        choose = f"setoption name UCI_Variant value {name}\n"
        perft = partial(alea.rate, "nodes", "perft", "--game", game, "--depth", str(depth))
        peer = by_engine("fairy-stockfish", f"{choose}position startpos\ngo perft {depth}")
        rows.append(Row(f"perft, {game}", perft, "Fairy-Stockfish", peer))

        positions = alea.openings(game)
        peer = by_engine("fairy-stockfish", f"{choose}bench {name} 16 1 200000 {positions} nodes")
        ours = partial(alea.search_rate, game, "minimax:nodes=300000,eval=classic", positions)
        rows.append(Row(f"minimax nodes, {game}", ours, "Fairy-Stockfish", peer))
    return rows


def playout_rows(alea: Alea) -> list[Row]:
    rows = []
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
    parser.add_argument("--model", default="builtin", help="a model or a run, for the net's rows")
    parser.add_argument("--rounds", type=int, default=3, help="how often to measure each row")
    parser.add_argument("--only", default="", help="measures only the rows that hold this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        alea = Alea(options.alea, Path(scratch))
        print(f"{'work':<38}{'each second':>14}  {'peer':<22}{'each second':>14}{'ratio':>8}")
        for row in search_rows(alea, options.model) + variant_rows(alea) + playout_rows(alea):
            if options.only in row.work:
                print(measure(row, options.rounds), flush=True)


if __name__ == "__main__":
    main()
