"""Measures how closely each search keeps to a time budget, to `stop` and to its memory limit."""

import argparse
import re
import subprocess
import time
from pathlib import Path

POSITIONS = {
    "chess960+riisfeldt": "r2q1rk1/pp2bppp/2n1bn2/3p2B1/3N4/2N1P3/PP2BPPP/R2Q1RK1 b - - 0 11",
    "shecs+riisfeldt": "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1",
    "shecs+xd6h": "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - - 0 1",
}
AGENTS = [
    "minimax:eval=classic",
    "minimax:eval=builtin",
    "minimax:eval=classic,threads=2",
    "minimax:eval=material,plain=true",
    "mcts:eval=builtin",
    "mcts:eval=builtin,policy=puct,batch=16",
    "mcts:eval=rollout,policy=uct",
]
BUDGETS_MS = [1, 10, 100, 500]
MEMORY_MB = 32


class Engine:
    """`alea uci`, timed from outside as a tournament would."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def send(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def milliseconds(self, line: str, answer: str = "bestmove") -> float:
        start = time.perf_counter()
        self.send(line)
        for reply in self.process.stdout or []:
            if "error" in reply:
                break
            if reply.startswith(answer):
                return 1000 * (time.perf_counter() - start)
        raise RuntimeError(f"no {answer} in answer to {line}")

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def measure(alea: str, game: str, agent: str) -> str:
    command = [alea, "uci", "--game", game, "--agent", f"{agent},memory_mb={MEMORY_MB}"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        engine = Engine(process)
        engine.send("setoption name Move Overhead value 0")
        engine.send(f"position fen {POSITIONS[game]}")
        engine.milliseconds("isready", "readyok")
        idle = engine.peak_megabytes()
        late = max(engine.milliseconds(f"go movetime {ms}") - ms for ms in BUDGETS_MS)
        engine.send("go infinite")
        time.sleep(0.3)
        stopping = engine.milliseconds("stop")
        taken = engine.peak_megabytes() - idle
        engine.send("quit")
    return f"{game:<20}{agent:<40}{late:>8.1f}{stopping:>9.1f}{taken:>10.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alea", default="build/bin/alea", help="the program to measure")
    options = parser.parse_args()
    print(f"{'game':<20}{'agent':<40}{'late, ms':>8}{'stop, ms':>9}{f'MB of {MEMORY_MB}':>10}")
    for game in POSITIONS:
        for agent in AGENTS:
            print(measure(options.alea, game, agent), flush=True)


if __name__ == "__main__":
    main()
