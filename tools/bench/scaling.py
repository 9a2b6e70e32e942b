"""Plots what each doubling of training buys: `scaling.py --alea PROGRAM --out FILE.svg RUN...`.

The model of each budget plays that of the one before. The matches are kept in `--matches`, so the
same command goes on after an interruption. It needs matplotlib.
"""

import argparse
import json
import math
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt


@dataclass(frozen=True)
class Checkpoint:
    cpu_minutes: float
    model: Path


@dataclass(frozen=True)
class Point:
    """Elo over the first budget, with half of its 95% interval."""

    cpu_minutes: float
    elo: float = 0
    margin: float = 0


def checkpoints_of(run: Path, budgets: list[float]) -> list[Checkpoint]:
    """The saved model that is nearest to each budget."""
    lines = map(json.loads, (run / "metrics.jsonl").read_text().splitlines())
    minutes = {line["steps"]: line["cpu_seconds"] / 60 for line in lines}
    saved = [
        Checkpoint(minutes[steps], model)
        for model in sorted(run.glob("models/*.safetensors"))
        if (steps := int(model.name.partition("-")[0])) in minutes
    ]
    nearest = [min(saved, key=lambda one: abs(one.cpu_minutes - budget)) for budget in budgets]
    if len(set(nearest)) < len(budgets):
        raise SystemExit(f"{run} lacks a model for each of --minutes")
    return nearest


def measure(run: Path, options: argparse.Namespace) -> list[Point]:
    checkpoints = checkpoints_of(run, options.minutes)
    points = [Point(checkpoints[0].cpu_minutes)]
    for weaker, stronger in pairwise(checkpoints):
        agents = [f'{options.agent},eval="{one.model}"' for one in (stronger, weaker)]
        kept = options.matches / f"{stronger.model.stem}-{weaker.model.stem}"
        flags = ["--games", str(options.games), "--seed", "9001", "--threads", "1", "--json"]
        command = [options.alea, "match", *agents, *flags, "--out", kept]
        gain = json.loads(subprocess.check_output(command))["adjusted"]
        print(
            f"{run.name}, {stronger.cpu_minutes:.0f} against {weaker.cpu_minutes:.0f} CPU-minutes:",
            "{elo:+.0f} ({elo_low:.0f} to {elo_high:.0f})".format(**gain),
            flush=True,
        )
        margin = math.hypot(points[-1].margin, (gain["elo_high"] - gain["elo_low"]) / 2)
        points.append(Point(stronger.cpu_minutes, points[-1].elo + gain["elo"], margin))
    return points


def draw(curves: dict[str, list[Point]], budgets: list[float], file: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "alea", "font.size": 11})
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    for name, points in curves.items():
        minutes = [point.cpu_minutes for point in points]
        axes.plot(minutes, [point.elo for point in points], marker="o", label=name)
        low, high = ([point.elo + sign * point.margin for point in points] for sign in (-1, 1))
        axes.fill_between(minutes, low, high, alpha=0.15)
    axes.set_xscale("log")
    axes.set_xticks(budgets, [f"{budget:g}" for budget in budgets])
    axes.minorticks_off()
    axes.set(xlabel="CPU-minutes of learning", ylabel=f"Elo over {budgets[0]:g} CPU-minutes")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(file, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="folders of `alea learn`")
    parser.add_argument("--alea", default="alea", help="the program that plays")
    parser.add_argument("--agent", default="best:ms=5", help="the search that plays each model")
    parser.add_argument("--minutes", nargs="+", type=float, default=[16, 32, 64, 128])
    parser.add_argument("--games", type=int, default=300, help="of each match")
    parser.add_argument("--matches", type=Path, default=Path("runs/scaling"))
    parser.add_argument("--out", type=Path, default=Path("scaling.svg"))
    options = parser.parse_args()
    draw({run.name: measure(run, options) for run in options.runs}, options.minutes, options.out)


if __name__ == "__main__":
    main()
