"""`records relabel`: the same games, with what a new search makes of them."""

import numpy as np
import pytest

from alea import read_games

SHORT = ["--game", "chess960+riisfeldt", "--set", "rules.max_plies=80"]


def games_in(alea, folder):
    return list(read_games(alea.folder / folder))


def play(game):
    steps = game.actions.tolist(), game.outcomes.tolist()
    return game.seed, game.index, game.white, game.start, steps, game.white_result, game.reason


@pytest.mark.parametrize("agent", ["mcts:sims=24", "minimax:nodes=200", "minimax:depth=1"])
def test_the_games_stay_and_every_ply_gets_a_search(alea, agent):
    alea.run("selfplay", *SHORT, "--agent", "random", "--games", 150, "--out", "old")
    relabel = ["records", "relabel", "old", "--agent", agent, "--out"]
    done = alea.json(*relabel, "new", "--threads", 2)
    old, new = games_in(alea, "old"), games_in(alea, "new")
    assert list(map(play, new)) == list(map(play, old))
    assert (done["games"], done["plies"]) == (150, sum(map(len, old)))
    assert done["evaluators"][0] in new[0].tags["Labeller"]
    assert alea.json("records", "verify", "new")["games"] == 150
    assert not any(np.isnan(game.white_values).any() for game in new)
    # The policy is the search's own, and not the random player's move.
    agrees = [
        game.policy(ply)[0][game.policy(ply)[1].argmax()] == game.actions[ply]
        for game in new
        for ply in range(len(game))
    ]
    assert np.mean(agrees) < 0.3

    # Luck is that of the action played, so it is there for most rolls and has a mean of zero.
    lucks = np.concatenate([game.white_lucks for game in new])
    rolled = np.concatenate([game.outcomes for game in new]) > 0
    assert not lucks[~rolled].any()
    assert np.mean(lucks[rolled] != 0) > 0.8
    assert abs(lucks[rolled].mean()) < 4 * lucks[rolled].std() / np.sqrt(rolled.sum())

    alone = alea.json(*relabel, "alone", "--threads", 1)
    assert (alea.folder / alone["records"]).read_bytes() == (
        alea.folder / done["records"]
    ).read_bytes()


def test_a_mate_is_found_that_the_players_missed(alea):
    (alea.folder / "a.pgn").write_text('[Event "Club"]\n\n1. f3 e5 2. g4 a6 3. Bg2 1-0\n')
    alea.run("records", "import", "a.pgn", "--out", "old")
    alea.run("records", "relabel", "old", "--agent", "minimax:depth=2", "--out", "new")
    (game,) = games_in(alea, "new")
    assert (game.white_result, game.reason, game.tags["Event"]) == (1, "recorded", "Club")
    assert game.white_values[3] == -1
    assert abs(game.white_values[4]) < 0.9


def test_games_of_several_rules_and_against_opponents(alea):
    small = ["--tune", "net.width=32", "--tune", "opponents.share=1", "--opponent", "random"]
    alea.run("learn", *SHORT, *small, "--games", 30, "--run", "old/run")
    dungeon = ["--game", "pawngeon-room", "--agent", "random"]
    alea.run("selfplay", *dungeon, "--games", 3, "--out", "old/room")
    done = alea.json("records", "relabel", "old", "--agent", "mcts:sims=8", "--out", "new")
    assert (done["games"], len(done["evaluators"])) == (33, 2)
    alea.run("records", "relabel", "new", "--agent", "minimax:depth=1", "--out", "newer")
    for game in games_in(alea, "newer"):
        assert list(game.tags) == ["Labeller"]
        assert game.tags["Labeller"].startswith("minimax")

    message = alea.refuses(
        "records", "relabel", "old", "--agent", "mcts:eval=old/run", "--out", "misfit"
    )
    assert "pawngeon" in message
    assert not (alea.folder / "misfit").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("old --agent random --out new", "mcts or minimax"),
        ("old --agent mcts:eval=gone --out new", "gone"),
        ("gone --agent mcts --out new", "gone"),
        ("old --agent mcts --out old", "already holds records"),
    ],
)
def test_a_refusal_writes_nothing(alea, words, cause):
    alea.run("selfplay", *SHORT, "--agent", "random", "--games", 2, "--out", "old")
    before = sorted(alea.folder.rglob("*"))
    assert cause in alea.refuses("records", "relabel", *words.split())
    assert sorted(alea.folder.rglob("*")) == before


def test_train_does_not_choose_between_two_labels_of_a_game(alea):
    alea.run("selfplay", *SHORT, "--agent", "random", "--games", 2, "--out", "old")
    alea.run("records", "relabel", "old", "--agent", "mcts:sims=4", "--out", "new")
    assert "relabel" in alea.refuses(
        "train", "--data", "old", "--data", "new", "--out", "m.safetensors"
    )
