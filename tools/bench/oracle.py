"""Checks Alea's reading of a variants.ini against pyffish, Fairy-Stockfish's own binding.

Alea plays random games in each section that it accepts. In every position the two must agree on
the legal moves and on where the played one leads, and at the end on the result.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyffish

WHITE_VALUES = {"white": 1, "draw": 0, "black": -1}


class Disagreement(Exception):
    pass


def expect(ours: object, theirs: object, what: str) -> None:
    if ours != theirs:
        raise Disagreement(f"{what}: Alea has {ours}, and pyffish {theirs}")


def as_ours(move: str) -> str:
    """pyffish writes a pass as a move from a square to itself."""
    return "pass" if re.fullmatch(r"(\w\d+)\1", move) else move


class Section:
    def __init__(self, program: str, file: Path, name: str) -> None:
        self.program = program
        self.game = f"{file}:{name}"
        self.name = name

    def lines(self, *arguments: str, stdin: str = "") -> Iterator[dict[str, Any]]:
        command = [self.program, *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True)
        if done.returncode != 0:
            raise Disagreement(done.stderr.strip())
        return map(json.loads, done.stdout.splitlines())

    def refusal(self) -> str:
        done = subprocess.run([self.program, "games", self.game], capture_output=True, text=True)
        return done.stderr.strip() if done.returncode == 2 else ""

    def check(self, games: int, seed: int) -> int:
        """Returns how many positions it has compared."""
        with tempfile.TemporaryDirectory() as out:
            flags = ["--agent", "random", "--games", str(games), "--seed", str(seed), "--json"]
            self.lines("selfplay", "--game", self.game, "--out", out, "--threads", "1", *flags)
            return sum(map(self.check_game, self.lines("records", "export", out)))

    def check_game(self, game: dict[str, Any]) -> int:
        actions = [step.partition(":")[0] for step in game["actions"]]
        # Some starts in the wild lack a field, and pyffish then misreads their counters.
        start = pyffish.get_fen(self.name, pyffish.start_fen(self.name), [])
        fens = [game["start"]]
        expect(fens[0].split()[:3], start.split()[:3], "the start")
        moves: list[str] = []
        legal = []
        for action in actions:
            spellings = {as_ours(m): m for m in pyffish.legal_moves(self.name, fens[-1], [])}
            legal.append(set(spellings))
            expect(True, action in spellings, f"whether {action} is legal in {fens[-1]}")
            moves.append(spellings[action])
            fens.append(pyffish.get_fen(self.name, fens[-1], moves[-1:]))

        flags = ["--game", self.game, "--positions", "-", "--json"]
        answers = list(self.lines("moves", *flags, stdin="\n".join(fens)))
        for ply, action in enumerate(actions):
            ours = {entry["action"]: entry["outcomes"] for entry in answers[ply]["actions"]}
            expect(ours.keys() - legal[ply], legal[ply] - ours.keys(), f"moves in {fens[ply]}")
            after = f"the position after {action} in {fens[ply]}"
            # pyffish takes a pass for a move of the first piece, and resets the clock for a pawn.
            fields = slice(-2 if action == "pass" else None)
            reached = [ours[action][0]["position"], answers[ply + 1]["position"]]
            expect(reached[0].split()[fields], reached[1].split()[fields], after)
        self.check_end(game, fens, moves)
        return len(fens)

    def check_end(self, game: dict[str, Any], fens: list[str], moves: list[str]) -> None:
        what = f"the result by {game['reason']} in {fens[-1]}"
        over_before, _ = pyffish.is_optional_game_end(self.name, fens[0], moves[:-1])
        expect(False, over_before, f"whether the game ended just before {fens[-1]}")
        over, value = pyffish.is_optional_game_end(self.name, fens[0], moves)
        if not pyffish.legal_moves(self.name, fens[-1], []):
            value = pyffish.game_result(self.name, fens[-1], [])
        elif game["reason"] == "material":
            expect((True, True), pyffish.has_insufficient_material(self.name, fens[-1], []), what)
            value = 0
        elif not over:
            expect(game["reason"], "max-plies", what)
            value = 0
        mover = 1 if fens[-1].split()[1] == "w" else -1
        expect(WHITE_VALUES[game["result"]], mover * ((value > 0) - (value < 0)), what)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a variants.ini")
    parser.add_argument("names", nargs="*", help="the variants to check; all sections by default")
    parser.add_argument("--alea", default="build/bin/alea", help="the program to check")
    parser.add_argument("--games", type=int, default=200, help="for each variant")
    parser.add_argument("--seed", type=int, default=9001)
    options = parser.parse_args()
    text = options.file.read_text()
    pyffish.load_variant_config(text)
    counts = {"agree": 0, "differ": 0, "are refused": 0}
    for name in options.names or re.findall(r"^\[([^:\]]+)", text, re.MULTILINE):
        section = Section(options.alea, options.file, name)
        try:
            verdict, detail = "are refused", section.refusal()
            if not detail:
                verdict, detail = "agree", f"{section.check(options.games, options.seed)} positions"
        except Disagreement as error:
            verdict, detail = "differ", f"DIFFERS: {error}"
        counts[verdict] += 1
        print(f"{name}: {detail}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()))
    sys.exit(1 if counts["differ"] else 0)


if __name__ == "__main__":
    main()
