"""What earlier releases wrote still opens, and means the same. tests/fixtures/make.py adds more."""

import json
import shutil

import pytest
from conftest import ROOT

from alea import Client, Model, read_games, read_samples

RELEASES = sorted(path.parent for path in (ROOT / "tests/fixtures").glob("*/expected.json"))
# Each goes on from the games in its folder.
RESUMABLE = {
    "shards": "selfplay --agent random --set rules.max_plies=8 --shard 0/1 --out shards",
    "match": "match minimax:depth=1,eval=material random --set rules.max_plies=8 --out match",
}


def models_in(folder):
    files = [*folder.glob("*.safetensors"), *folder.glob("run/models/*.safetensors")]
    return sorted(str(file.relative_to(folder)) for file in files)


def outputs_of(alea, model, positions=None):
    """The model's value and logits by position: for those given, or for some of a new game."""
    server, address = alea.listen("serve", "--model", model)
    with server, Client(address) as client:
        if positions is None:
            game = client.new_game(seed=1)
            positions = []
            while not game.is_over and len(positions) < 20:
                positions.append(game.state.position)
                game.play(game.analyse("mcts:sims=8").best, seed=len(positions))
            positions = positions[::4]
        outputs = {}
        for position in positions:
            values, logits = client.evaluate(client.new_game(position=position).encode())
            outputs[position] = [round(float(x), 5) for x in [*values, *sorted(logits)]]
        server.terminate()
        server.communicate()
    return outputs


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def expected(alea, request):
    """Copies a release's files into the scratch folder, and returns what it made of them."""
    shutil.copytree(request.param, alea.folder, dirs_exist_ok=True)
    return json.loads((alea.folder / "expected.json").read_text())


def test_there_are_fixtures():
    assert "v1" in [folder.name for folder in RELEASES]


def test_records_replay_to_the_same_ends(alea, expected):
    alea.run("records", "verify", "records")
    games = alea.lines("records", "export", "records", "--format", "jsonl")
    for game, stored in zip(games, expected["games"], strict=True):
        assert {key: game[key] for key in stored} == stored
    plies = [len(game.actions) for game in read_games(alea.folder / "records")]
    assert plies == [len(game["actions"]) for game in games]


def test_samples_open(alea, expected):
    games = [game for game in expected["games"] if game["game"] == "d-chess+xd6h"]
    (samples,) = read_samples(alea.folder / "samples")
    assert len(samples) == sum(len(game["actions"]) for game in games)


def test_models_give_the_same_outputs(alea, expected):
    assert models_in(alea.folder) == list(expected["models"])
    for model, stored in expected["models"].items():
        assert Model.load(alea.folder / model).weights
        for position, outputs in outputs_of(alea, model, list(stored)).items():
            assert outputs == pytest.approx(stored[position], abs=1e-4), (model, position)


def test_a_run_goes_on(alea, expected):
    (model,) = (alea.folder / "run/models").iterdir()
    steps = int(model.name.split("-")[0])
    learned = alea.json("learn", "--run", "run", "--minutes", 0.02, "--threads", 1)
    assert learned["steps"] > steps > 0
    stored = alea.json("records", "stats", "run/records")
    assert learned["games"] == stored["games"] > expected["run"]["games"]


@pytest.mark.parametrize("folder", RESUMABLE)
def test_a_series_goes_on(alea, expected, folder):
    export = ["records", "export", folder, "--format", "jsonl"]
    before = alea.lines(*export)
    alea.run(*RESUMABLE[folder].split(), "--games", 6)
    after = alea.lines(*export)
    assert (len(before), len(after)) == (4, 6)
    assert after[:4] == before


def test_a_level_is_remembered(alea, expected):
    (stored,) = json.loads((alea.folder / "levels.json").read_text())["levels"].values()
    agents = ["--player", "random", "--agent", "minimax:depth=1"]
    played = alea.json("play", "--adaptive", "--profile", "levels.json", *agents)
    assert played["results"][0]["difficulty"] == pytest.approx(stored["difficulty"], abs=1e-3)
