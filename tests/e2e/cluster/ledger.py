"""Compares what workers were told with what the learner kept."""

import json
from pathlib import Path
from typing import Any

from conftest import Alea

from alea import read_games

LOG_EVERY_GAME = {"ALEA_LOG_FORMAT": "json", "ALEA_LOG_LEVEL": "debug"}


def json_lines(log: Path) -> list[dict[str, Any]]:
    """A log also has the job script's lines, and its last may be unfinished."""
    lines = log.read_text().splitlines() if log.exists() else []
    return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("}")]


def acknowledged(log: Path) -> list[int]:
    """The indices of the games that the learner acknowledged to one worker."""
    return [line["index"] for line in json_lines(log) if line.get("message") == "game acknowledged"]


def check_run(alea: Alea, learner_log: Path, worker_logs: list[Path]) -> None:
    """The run in "run" has each acknowledged game, has none twice, and has learned from them."""
    told = [index for log in worker_logs for index in acknowledged(log)]
    kept = [game.index for game in read_games(alea.folder / "run")]
    assert len(set(told)) == len(told) > 0
    assert len(set(kept)) == len(kept)
    assert set(told) <= set(kept)
    report = [line for line in json_lines(learner_log) if "finished" in line][-1]
    assert report["games"] == len(kept)

    models = sorted((alea.folder / "run/models").glob("*.safetensors"))
    first, last = (f"mcts:sims=16,eval={model}" for model in (models[0], models[-1]))
    match = alea.json("match", last, first, "--games", 100)
    print(f"{len(told)} games acknowledged, {len(kept)} kept; the last model against the first:")
    print({key: match[key] for key in ("score", "score_low", "score_high")})
    assert match["score_low"] > 0.5
