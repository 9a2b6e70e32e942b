"""`report`: learning curves of runs, side by side."""

import html
import re
import shutil

import pytest
from conftest import Alea

LEARN = ["learn", "--tune", "net.width=32", "--tune", "metrics.strength_share=0"]
GAME = ["--game", "chess960", "--set", "rules.max_plies=120"]
QUICK = ["--games", 20, "--checkpoints", 3, "--agent", "mcts:sims=8"]
ODD_NAME = '<b>"c" & d,e'


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two seeds of one recipe, and a recipe that learns next to nothing."""
    alea = Alea(tmp_path_factory.mktemp("runs"))
    for name, flags in {
        "a": ["--seed", 1],
        "b": ["--seed", 2],
        ODD_NAME: ["--tune", "train.learning_rate=0.000001"],
    }.items():
        alea.run(*LEARN, *GAME, "--games", 500, "--run", name, *flags)
    return alea


def test_seeds_share_a_band_and_other_settings_are_listed(runs):
    done = runs.json("report", "a", ODD_NAME, "b", "./a", *QUICK, "--out", "pages/all.html")
    (comparison,) = done["comparisons"]
    assert comparison["bands"] == [[0, 2], [1]]
    assert comparison["differences"] == ["train.learning_rate"]
    assert [run["seed"] for run in comparison["runs"]] == [1, 1, 2]
    for run in comparison["runs"]:
        first, middle, last = run["points"]
        assert 0 == first["games"] < middle["games"] < last["games"] == 500
        assert 0 == first["cpu_seconds"] < middle["cpu_seconds"] < last["cpu_seconds"]
        assert all(p["elo_low"] < p["elo"] < p["elo_high"] for p in run["points"])
    a, stuck, b = (run["points"][-1]["elo"] for run in comparison["runs"])
    assert min(a, b) > stuck

    page = (runs.folder / "pages/all.html").read_text()
    assert re.findall(r"\w+://[^\s\"]*", page.replace("http://www.w3.org/2000/svg", "")) == []
    assert "<b>" not in page and "<script" not in page and "nan" not in page.lower().split()
    bands = re.findall(r'class="band"[^>]*><title>(.*?)</title>', page)
    assert list(map(html.unescape, bands)) == ["a, b", ODD_NAME] * 2
    assert re.findall("<title>Elo against (.*?)<", page) == ["games", "CPU-minutes"]

    again = ["report", "a", ODD_NAME, "b", *QUICK, "--out", "pages/all.html", "--threads", 1]
    assert runs.json(*again) == done


def test_a_budget_a_changed_recipe_and_other_rules_set_runs_apart(runs, alea):
    for name in ("same", "longer"):
        shutil.copytree(runs.folder / "a", alea.folder / name)
    alea.run("learn", "--run", "longer", "--games", 520, "--tune", "train.reuse=4")
    alea.run(*LEARN, "--game", "pawngeon-room", "--games", 30, "--run", "room")
    done = alea.json("report", "same", "room", "longer", *QUICK, "--out", "r.html")
    board, room = done["comparisons"]
    assert (board["bands"], board["differences"]) == ([[0], [1]], ["budget", "train.reuse"])
    assert re.fullmatch(r"2\S*; 4\S* from step \d+", board["runs"][1]["settings"]["train.reuse"])
    assert (room["game"], room["bands"]) == ("pawngeon-room", [[0]])


def test_a_run_of_the_first_release_has_games_but_no_cpu_time(alea, root):
    done = alea.json("report", root / "tests/fixtures/v1/run", *QUICK, "--out", "r.html")
    (run,) = done["comparisons"][0]["runs"]
    assert run["points"][-1]["games"] > 0
    assert run["points"][-1]["cpu_seconds"] is None
    assert "not recorded" in (alea.folder / "r.html").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a gone --out r.html", "not a run"),
        ("a --out a/recipe.toml", "no report"),
        ("a --out b", "no report"),
        ("a --out a/id/r.html", "a/id"),
        ("a --out r.html --agent random", "mcts or minimax"),
        ("a --out r.html --opponent randm", "nearest is 'random'"),
    ],
)
def test_a_refusal_changes_nothing(runs, words, cause):
    def contents():
        return {path: path.read_bytes() for path in runs.folder.rglob("*") if path.is_file()}

    before = contents()
    assert cause in runs.refuses("report", *words.split())
    assert contents() == before
