"""Counts the positions of an EPD suite in which an agent finds a best move (`bm`)."""

import argparse
import json
import subprocess
from pathlib import Path

import chess


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="an EPD file")
    parser.add_argument("--alea", default="build/bin/alea", help="the program to measure")
    parser.add_argument("--agent", default="minimax:ms=1000,eval=classic")
    options = parser.parse_args()
    lines = [line for line in options.suite.read_text().splitlines() if line.strip()]
    problems = [chess.Board.from_epd(line) for line in lines]
    flags = ["--game", "chess", "--agent", options.agent, "--positions", "-", "--json"]
    answers = subprocess.check_output(
        [options.alea, "analyse", *flags],
        input="".join(f"{board.fen()}\n" for board, _ in problems),
        text=True,
    )
    missed = []
    for (board, notes), answer in zip(problems, answers.splitlines(), strict=True):
        best = notes["bm"]
        if not isinstance(best, list) or board.parse_uci(json.loads(answer)["best"]) not in best:
            missed.append(str(notes.get("id", board.fen())))
    print(f"solved {len(problems) - len(missed)} of {len(problems)}; missed", *missed)


if __name__ == "__main__":
    main()
