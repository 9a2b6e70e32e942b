"""The study's figures and its page."""

import csv
import html
import json
import re
import signal
import subprocess

import pytest

from alea import read_games

QUICK = ["--agent", "minimax:nodes=100", "--referee", "mcts:sims=4,eval=material"]
NAMES = ["<script>", '</title></svg><img src="x" onerror="document.title=1">', "=1+1"]
REFERENCES = ["chess, for scale", "Riisfeldt's chess, for scale"]

# Runs after the page's own script, steps through a game, and writes down what it sees.
PROBE = """<script>
const first = document.querySelector("figure");
const look = () => ["output", ".view"].map((part) => first.querySelector(part).innerHTML);
const before = look();
first.querySelector("button[value='1']").click();
const seen = {
  before, after: look(), title: document.title, refused,
  squares: first.querySelectorAll(".board div").length,
  names: [...document.querySelectorAll("details:not(.rules) summary")].map((s) => s.textContent),
  labels: [...document.querySelectorAll("#draws text[text-anchor=end]")].map((t) => t.textContent),
  scripts: document.scripts.length,
  images: document.images.length,
  flat: [...document.querySelectorAll("svg")].filter((svg) => svg.clientHeight === 0).length,
  requests: performance.getEntriesByType("resource").map((entry) => entry.name),
};
addEventListener("load", () => setTimeout(() => {
  document.body.appendChild(document.createElement("samp")).textContent = JSON.stringify(seen);
}));
</script>"""
# Hears of every error, and of every request that the page's policy has to refuse.
LISTENER = """<script>
const refused = [];
addEventListener("securitypolicyviolation", (event) => refused.push(event.blockedURI));
addEventListener("error", (event) => refused.push(String(event.message)), true);
</script>"""


@pytest.fixture
def named(alea):
    """A study of variants with awkward names."""
    games = []
    for i, name in enumerate(NAMES):
        (alea.folder / f"{i}.toml").write_text(f"extends = 'shecs+wounds'\nname = '{name}'\n")
        games += ["--game", f"{i}.toml"]
    return alea.json("study", *games, *QUICK, "--games", 20, "--out", "s")


def test_the_page_works_offline_and_shows_names_as_text(alea, named, installed):
    page = (alea.folder / named["page"]).read_text()
    assert re.findall(r"\w+://[^\s\"]*", page.replace("http://www.w3.org/2000/svg", "")) == []
    probed = alea.folder / "probed.html"
    probed.write_text(page.replace("<title>Alea", LISTENER + "<title>Alea") + PROBE)
    browser = [
        installed("chromium"),
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={alea.folder / 'browser'}",
        "--virtual-time-budget=2000",
        "--dump-dom",
        probed.as_uri(),
    ]
    dom = subprocess.run(browser, capture_output=True, text=True, timeout=180, check=True).stdout
    seen = json.loads(html.unescape(re.search("<samp>(.*)</samp>", dom)[1]))
    assert seen["names"] == NAMES and seen["labels"] == NAMES + REFERENCES
    assert (seen["title"], seen["scripts"], seen["images"]) == ("Alea study", 3, 0)
    assert seen["requests"] == seen["refused"] == []
    assert (seen["squares"], seen["flat"]) == (64, 0)
    assert seen["before"][0] == "the start" and seen["after"][0].startswith("ply 1: white")
    assert seen["before"][1] != seen["after"][1]


def test_json_and_csv_hold_the_same_figures(alea, named):
    assert json.loads((alea.folder / "s/study.json").read_text())["variants"] == named["variants"]
    with open(alea.folder / "s/study.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    figures = {variant["name"]: variant["figures"] for variant in named["variants"]}
    figures["'=1+1"] = figures.pop("=1+1")
    assert {row["variant"] for row in rows} == set(figures)
    for row in rows:
        figure = figures[row["variant"]][row["figure"]]
        figure = figure[row["subject"]] if row["subject"] else figure
        assert figure == pytest.approx({key: float(row[key]) for key in figure}, abs=2e-6)
        assert figure["low"] <= figure["value"] <= figure["high"]
    assert {row["figure"] for row in rows} >= {
        *("white_score", "draws", "length", "setup_share", "dice_share"),
        *("doubling_elo", "upsets", "comebacks", "lopsided_starts"),
    }
    assert "finished study" in alea.refuses("study", "--out", "s")


def test_a_sweep_shows_what_the_key_does(alea):
    sweep = ["--game", "shecs", "--sweep", "setup.difficulty=0.1,0.9"]
    easy, hard = alea.json("study", *sweep, *QUICK, "--games", 80)["variants"]
    assert easy["name"] == "shecs setup.difficulty=0.1"
    assert easy["figures"]["white_score"]["raw"]["low"] > 0.5
    assert hard["figures"]["white_score"]["raw"]["high"] < 0.5
    assert "KEY=a,b,c" in alea.refuses("study", "--sweep", "setup.difficulty")
    assert "difficulty" in alea.refuses("study", *sweep[:3], "setup.difficulty=0.5,7")


@pytest.mark.parametrize(
    "other",
    [
        ["--sweep", "combat.die=8,20"],
        ["--sweep", " Combat.Die = 8"],
        ["--set", "combat.die=8"],
        ["--set", "combat={die=8}"],
    ],
)
def test_a_key_is_swept_only_once(alea, other):
    assert "same key" in alea.refuses("study", "--sweep", "combat.die=2,6", *other, "--out", "s")
    assert not (alea.folder / "s").exists()


def test_games_from_one_start_differ(alea):
    short = ["--game", "chess", "--set", "rules.max_plies=10", "--referee", "none"]
    (chess,) = alea.json("study", *short, "--games", 60, "--out", "s")["variants"]
    assert chess["notes"] == [] and chess["figures"]["setup_share"]["high"] == 0
    games = [tuple(game.actions) for game in read_games(alea.folder / "s/games/000/selfplay")]
    assert len(set(games)) == 60
    assert len({game[0] for game in games}) >= 6


def test_a_forced_win_stays_one_and_counts_as_one_game(alea):
    (alea.folder / "book.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\n")
    book = ["--game", "book", "--set", "setup.file=book.epd"]
    (mate,) = alea.json("study", *book, *QUICK, "--games", 200)["variants"]
    assert mate["figures"]["white_score"]["raw"] == {"value": 1, "low": 0, "high": 1, "games": 200}
    assert "196 of the 200 games repeat" in mate["notes"][0]


def test_too_many_variants_are_refused(alea):
    sweeps = ["--sweep", "combat.die=" + "6," * 199 + "6", "--sweep", "name=" + "a," * 60_000]
    assert "200 variants" in alea.refuses("study", *sweeps)
    assert "200 variants" in alea.refuses("study", *["--game", "chess"] * 201)


def test_rules_that_no_net_fits_get_one_of_their_own(alea):
    rules = ["--game", "riisfeldt", "--set", "combat.white.points.pawn=9"]
    study = alea.json("study", *rules, "--games", 120, "--out", "s")
    (own,) = study["variants"]
    learned = alea.json("analyse", "--agent", f"best:nodes=9,eval={own['net']}")["evaluator"]
    assert own["net"] == "s/nets/000.safetensors" and own["white"].startswith("best:")
    assert own["white_evaluator"] == own["referee_evaluator"] == learned
    assert [path.name for path in (alea.folder / "s/nets").iterdir()] == ["000.safetensors"]
    assert own["verdict"]["fairness"]["answer"] == "favours-white"
    assert own["weaker_figures"]["white_score"]["adjusted"]["games"] == 120
    assert {"white pawn", "black pawn"} <= set(own["figures"]["piece_elo"])
    assert [reference["name"] for reference in study["references"]] == REFERENCES
    page = html.unescape((alea.folder / study["page"]).read_text())
    assert page.index(own["verdict"]["fairness"]["text"]) < page.index("<svg")
    assert "white.points.pawn = 9" in page and learned in page and "advantage" not in page


def test_a_shipped_net_that_fits_is_used_as_it_is(alea):
    (short,) = alea.json("study", "--set", "rules.max_plies=20", "--games", 20)["variants"]
    assert short["net"] is None and short["white_evaluator"].startswith("net ")
    assert short["cut_off"] > 15 and "cut off" in short["verdict"]["cut-off"]["text"]


def test_a_dungeon_gets_survival_by_floor_and_a_word_on_all_of_its_content(alea):
    arguments = ["--game", "pawngeon", "--agent", "minimax:depth=1", "--black", "minimax:depth=1"]
    arguments += ["--set", "items.sword.rest_hp=9", "--set", "items.sword.armour=9"]
    arguments += ["--set", "units.rat={hp=9, bonus=9, leaps=['knight', 'diagonal']}"]
    trials = ["--trial", "Sword", "--trial", "rat", "--trial", "spark"]
    study = alea.json("study", *arguments, *trials, "--referee", "none", "--games", 20)
    (run,) = study["variants"]
    survival = [floor["value"] for floor in run["figures"]["survival"].values()]
    assert len(survival) > 1 and survival == sorted(survival, reverse=True) and survival[0] > 0
    assert run["figures"]["item_effects"]["sword"]["value"] > 0
    assert run["figures"]["monster_effects"]["rat"]["high"] < 0
    reasons = {entry["name"]: entry["reason"] for entry in run["untested"]}
    assert len(run["untested"]) == 197 and reasons["spark"] == "the hero knows it already"
    assert "plate-armour" in (alea.folder / study["page"]).read_text().split("Untested")[1]
    assert "fairness" not in run["verdict"] and study["references"] == []
    assert "'sword'" in alea.refuses("study", *arguments, "--trial", "swrod")


def test_an_interrupted_study_goes_on(alea):
    study = ["study", *QUICK, "--threads", 1, "--out", "s"]
    process = alea.start(*study, "--games", 10**6)
    alea.wait_until(lambda: any(alea.folder.glob("s/games/*/selfplay/*.alea")))
    process.send_signal(signal.SIGINT)
    assert "games are kept" in process.communicate()[1] and process.returncode == 1
    assert alea.json("records", "verify", "s")["games"] > 0
    resumed = alea.json(*study, "--games", 20)
    assert resumed["variants"] == alea.json("study", *QUICK, "--games", 20)["variants"]
