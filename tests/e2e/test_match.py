"""match, tournament, calibrate and play."""

import json
import signal

import pytest

STRONG = "minimax:depth=1"
WEAK = "mcts:sims=8,eval=material"
MATCH = ["match", STRONG, WEAK, "--referee", "mcts:sims=8,eval=material"]


def test_a_match_reports_both_scores_whatever_the_threads(alea):
    match = alea.json(*MATCH, "--games", 39, "--threads", 1)
    assert match == alea.json(*MATCH, "--games", 39, "--threads", 3)
    assert match["games"] == match["wins"] + match["draws"] + match["losses"] == 40
    assert match["score"] == (match["wins"] + match["draws"] / 2) / 40
    for figures in (match, match["adjusted"]):
        assert figures["score_low"] <= figures["score"] <= figures["score_high"]


def test_an_interrupted_match_goes_on_to_the_same_answer(alea):
    process = alea.start(*MATCH, "--games", 10**6, "--out", "m", "--json", "--threads", 1)
    alea.wait_until(lambda: any(file.stat().st_size for file in alea.folder.glob("m/*.alea")))
    assert "in use" in alea.refuses(*MATCH, "--out", "m")
    process.send_signal(signal.SIGINT)
    stopped = json.loads(process.communicate()[0])
    assert process.returncode == 1 and stopped["interrupted"]
    assert alea.json("records", "verify", "m")["games"] >= stopped["games"] > 0

    games = stopped["games"] + 10
    resumed = alea.json(*MATCH, "--games", games, "--out", "m")
    assert resumed == alea.json(*MATCH, "--games", games)
    assert alea.json("records", "stats", "m")["games"] == games
    assert "other rules" in alea.refuses(*MATCH, "--out", "m", "--game", "wounds")


def test_sprt_stops_when_the_answer_is_known(alea):
    ahead = alea.json("match", STRONG, "random", "--sprt", "0,100", "--referee", "none")
    assert ahead["sprt"]["accepted"] == "H1" and ahead["games"] < 200
    assert ahead["sprt"]["llr"] >= ahead["sprt"]["llr_upper_bound"]
    behind = alea.json("match", "random", STRONG, "--sprt", "-50,50", "--referee", "none")
    assert behind["sprt"]["accepted"] == "H0"
    assert alea.json(*MATCH, "--sprt", "0,1", "--games", 4)["sprt"]["accepted"] is None


def test_a_match_warns_of_games_that_repeat(alea):
    agent = "mcts:sims=8,noise=0,eval=material"
    done = alea.run("match", agent, agent, "--game", "chess", "--set", "rules.max_plies=1")
    assert "repeat an earlier one" in done.stderr


def test_one_game_played_many_times_proves_nothing(alea):
    agents = [f"mcts:sims={sims},noise=0" for sims in (16, 2)]
    same = [*agents, "--game", "chess", "--set", "rules.max_plies=60", "--referee", "none"]
    match = alea.json("match", *same, "--games", 40)
    assert (match["score_low"], match["score_high"], match["repeated_pairs"]) == (0, 1, 19)
    test = alea.json("match", *same, "--sprt", "-50,100")
    assert test["sprt"]["accepted"] is None and test["games"] == 202
    _, second = alea.json("tournament", *same, "--games", 40)["players"]
    assert second["elo_low"] < -400 and second["elo_high"] > 400


def test_a_tournament_rates_its_players(alea):
    players = ["random", STRONG, "random"]
    robin = alea.json("tournament", *players, "--games", 20, "--referee", "none")
    assert len(robin["matches"]) == 3 and robin["games"] == 60
    anchor, strong, _ = robin["players"]
    assert anchor["elo"] == 0 < strong["elo_low"] < strong["elo"] < strong["elo_high"]
    gauntlet = alea.json("tournament", *players, "--games", 20, "--referee", "none", "--gauntlet")
    assert gauntlet["matches"] == robin["matches"][:2]


def test_a_run_of_any_name_gives_a_learning_curve(alea):
    run = "a,seed=1,b"
    alea.run("learn", "--run", run, "--minutes", 0.02, "--threads", 1)
    arguments = ["--run", run, "--agent", "mcts:sims=8", "--gauntlet", "--games", 4]
    curve = alea.json("tournament", "random", *arguments, "--referee", "none")
    steps = [player["checkpoint"]["steps"] for player in curve["players"][1:]]
    assert steps == sorted(steps) and len(steps) == len(list(alea.folder.glob(f"{run}/models/*")))


def test_calibrate_finds_equal_agents_near_the_middle(alea):
    arguments = ["calibrate", STRONG, STRONG, "--games", 200, "--out", "c"]
    found = alea.json(*arguments)
    assert found["reachable"] and sum(probe["games"] for probe in found["probes"]) == 200
    assert 0.3 < found["difficulty_low"] < found["difficulty"] < found["difficulty_high"] < 0.7
    assert alea.json(*arguments) == found


def test_play_shows_the_odds_before_an_attack(alea):
    (alea.folder / "book.epd").write_text("4k3/8/8/3b4/4P3/8/8/4K3 w - - 0 1\n")
    arguments = ["play", "--game", "book+riisfeldt", "--set", "setup.file=book.epd", "--seed", 1]
    screen = alea.run(*arguments, "--agent", "random", stdin="e4e6\nmoves\ne4d5\nresign\n").stdout
    assert screen.index("e4d5: miss 75.0% (3/4), 1 damage 25.0% (1/4)") < screen.index(
        "white plays"
    )
    assert "'e4e6' is not legal" in screen and "black plays" in screen
    assert "You lose (resignation)" in screen


@pytest.mark.parametrize("game", ["d-chess+xd6h", "pawngeon", "pawngeon-room"])
def test_play_ends_quietly_with_its_input(alea, game):
    assert alea.json("play", "--game", game, "--seed", 1, stdin="moves\n")["games"] == 0


@pytest.mark.parametrize("side", ["white", "black"])
def test_the_adaptive_level_is_remembered_and_evens_the_game(alea, side):
    play = ["play", "--adaptive", "--profile", "levels.json", "--side", side, "--seed", 1]
    lost = alea.json(*play, "--agent", WEAK, stdin="resign\n")
    again = alea.json(*play, "--agent", WEAK, stdin="resign\n")
    assert 0.5 > lost["difficulty"] == again["results"][0]["difficulty"] > again["difficulty"]

    # Equal agents start from a level that is far too easy.
    levels = {f"shecs+riisfeldt: {STRONG} against {STRONG}": {"difficulty": 0, "games": 0}}
    (alea.folder / "levels.json").write_text(json.dumps({"version": 1, "levels": levels}))
    equal = alea.json(*play, "--agent", STRONG, "--player", STRONG, "--games", 100)
    assert equal["results"][0]["difficulty"] == 0
    assert abs(equal["difficulty"] - 0.5) < 0.25 and abs(equal["score"] - 0.5) < 0.1


def test_play_reads_one_input_over_several_games_and_refuses_an_endless_line(alea):
    play = ["play", "--agent", "random", "--games", 3]
    assert alea.json(*play, stdin="resign\r\nresign\r\n")["games"] == 2
    assert "1 MiB" in alea.refuses(*play, stdin="x" * 2_000_000)


@pytest.mark.parametrize("depth", [0, 100_000])
def test_a_damaged_profile_is_left_alone(alea, depth):
    text = f'{{"version": 1, "levels": {{"a": {"[" * depth}{"]" * depth}}}}}'
    (alea.folder / "levels.json").write_text(text)
    assert "levels.json" in alea.refuses("play", "--adaptive", "--profile", "levels.json")
    assert (alea.folder / "levels.json").read_text() == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("match random random --sprt 5", "ELO0,ELO1"),
        ("match random random --sprt 10,0", "below"),
        ("match random random --referee random", "must value"),
        ("tournament random", "2 to"),
        ("tournament" + " random" * 201, "2 to 200"),
        ("play --games 100001", "from 1 to 100000"),
        ("records show games --count 1001 --json", "at most 1000"),
        ("tournament random --run nowhere", "nowhere"),
        ("calibrate random random --game chess", "setup.difficulty"),
        ("play --adaptive --game chess", "setup.difficulty"),
    ],
)
def test_bad_input_names_its_cause(alea, arguments, cause):
    assert cause in alea.refuses(*arguments.split())


def test_an_evaluators_name_wins_over_a_file(alea):
    (alea.folder / "material").write_text("notes")
    assert alea.json("match", "minimax:depth=1,eval=material", "random", "--games", 2)["games"] == 2
