"""The two dungeon games, through the program."""

import contextlib
import os
import pty
import subprocess

import pytest

ROOM = "10/10/10/10/10/10/10/10/10/10"


@pytest.mark.parametrize("combat", ["certain", "riisfeldt", "wounds", "xd6h"])
@pytest.mark.parametrize("setup", ["pawngeon-room", "pawngeon"])
def test_every_command_works(alea, setup, combat):
    game = ["--game", f"{setup}+{combat}", "--set", "rules.max_plies=30"]
    assert alea.json("games", *game)["setup"] == setup
    assert "dragon" in {attack["attacker"] for attack in alea.json("odds", *game)["attacks"]}
    start = alea.run("setup", *game).stdout.strip()
    moves = alea.json("moves", *game, "--position", start)
    assert moves["position"] == start
    best = alea.json("analyse", *game, "--position", start, "--agent", "mcts:eval=material")["best"]
    assert best in [action["action"] for action in moves["actions"]]

    played = alea.json("selfplay", *game, "--white", "mcts:sims=8", "--games", 2, "--out", "games")
    assert alea.json("records", "verify", "games")["plies"] == played["plies"]
    assert ("runs" in alea.json("records", "stats", "games")) == (setup == "pawngeon")
    shown = alea.run("records", "show", "games").stdout
    assert "Black: minimax:depth=2,eval=pawngeon" in shown
    assert ("floor 1 of 5" in shown) == (setup == "pawngeon")


@pytest.mark.parametrize("learned", ["pawngeon-room", "pawngeon"])
def test_a_net_from_either_game_plays_both_and_is_served(alea, learned):
    short = ["--set", "rules.max_plies=20", "--threads", 1]
    alea.run("learn", "--game", learned, *short, "--run", "run", "--minutes", 0.005)
    for game in ["pawngeon-room", "pawngeon"]:
        players = ["mcts:sims=8,eval=run", "random"]
        assert alea.json("match", "--game", game, *short, *players, "--games", 2)["games"] == 2
    _, address = alea.listen("serve", "--run", "run")
    analyse = ["analyse", "--game", learned, "--agent"]
    remote = alea.json(*analyse, f"mcts:sims=50,eval=grpc://{address}")
    assert remote["actions"] == alea.json(*analyse, "mcts:sims=50,eval=run")["actions"]
    assert "does not fit" in alea.refuses("analyse", "--game", "chess", "--agent", "mcts:eval=run")


def test_odds_agree_with_the_moves_of_a_battle(alea):
    position = f"{ROOM} w w:hero@a1 w:bishop@e5 b:ogre@f6,hp=9/9"
    for combat in ["certain", "riisfeldt", "wounds", "xd6h"]:
        game = ["--game", f"pawngeon-room+{combat}"]
        actions = alea.json("moves", *game, "--position", position)["actions"]
        [attack] = [action for action in actions if action["action"] == "e5f6"]
        assert {str(o["damage"]): o["probability"] for o in attack["outcomes"]} == next(
            row["damage"]
            for row in alea.json("odds", *game)["attacks"]
            if (row["attacker"], row["defender"]) == ("bishop", "ogre")
        )


def test_runs_do_not_depend_on_threads_and_their_stats_add_up(alea):
    play = ["selfplay", "--game", "pawngeon+riisfeldt", "--agent", "minimax:depth=1", "--games", 12]
    played = alea.json(*play, "--threads", 1, "--out", "one")
    alea.run(*play, "--threads", 2, "--out", "two")
    assert alea.lines("records", "export", "one") == alea.lines("records", "export", "two")

    runs = alea.json("records", "stats", "one")["runs"]
    floors = runs["floors"]
    assert [floor["entered"] for floor in floors] == [12] + [f["survived"] for f in floors[:-1]]
    assert floors[-1]["survived"] == runs["finished"] == played["white_wins"]
    assert sum(floor["stalled"] for floor in floors) == played["draws"]
    assert sum(floor["slain"] for floor in floors) == played["black_wins"] > 0
    assert sum(runs["killers"].values()) == played["black_wins"]
    assert runs["items"]
    text = alea.run("records", "stats", "one").stdout
    assert all(title in text for title in ["survive it", "slain by", "held at the end"])


def test_a_users_content_is_played_and_outlives_its_file(alea, root):
    rules = alea.folder / "mine.toml"
    rules.write_text((root / "examples/haunted-dungeon.toml").read_text())
    alea.run("selfplay", "--game", rules, "--white", "minimax:depth=2", "--games", 2, "--out", "g")
    rules.write_text('extends = "pawngeon"\n[spells.wail]\neffect = "wail"\n')
    assert "mine.toml:3" in alea.refuses("setup", "--game", rules)
    assert "banshee" in alea.run("records", "show", "g", "--count", 2).stdout


def test_drawings_have_colour_only_on_a_terminal_without_no_color(alea):
    draw = ["setup", "--game", "pawngeon", "--draw"]

    def on_terminal(**variables):
        ours, theirs = pty.openpty()
        environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | variables
        picture = b""
        with subprocess.Popen([alea.program, *draw], stdout=theirs, env=environment):
            os.close(theirs)
            # Linux ends a terminal's output with an error rather than an empty read.
            with contextlib.suppress(OSError):
                while chunk := os.read(ours, 1 << 16):
                    picture += chunk
        os.close(ours)
        assert b"battle room" in picture
        return picture

    assert b"\x1b[" in on_terminal()
    assert b"\x1b[" not in on_terminal(NO_COLOR="1")
    assert "\x1b[" not in alea.run(*draw).stdout
