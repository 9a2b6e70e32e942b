"""Rules, agents and records in process, from Python."""

import copy
import pickle
import random
from fractions import Fraction
from xml.etree import ElementTree

import chess
import numpy as np
import pytest

import alea as package
from alea import Agent, InputError, RecordWriter, load_game, play_games, play_match, read_games

GAMES = ["chess", "shecs+wounds", "dice-chess", "capablanca+xd6h", "pawngeon+riisfeldt"]
ATTACK = "4k3/8/8/3p4/4P3/8/8/4K3 w - - 0 1"


def played_out(state, rng, plies=10**6):
    for _ in range(plies):
        if not state.is_over:
            state.apply(rng.choice(state.legal_actions()))
    return state


def test_chess_is_that_of_python_chess():
    rng = random.Random(1)
    for _ in range(5):
        state, board = load_game("chess").new_state(), chess.Board()
        while not state.is_over:
            texts = {state.action_text(action): action for action in state.legal_actions()}
            assert set(texts) == {move.uci() for move in board.legal_moves}
            text = rng.choice(sorted(texts))
            assert state.find_action(text) == texts[text]
            state.apply(texts[text])
            board.push_uci(text)
        assert (state.reason == "checkmate") == board.is_checkmate()


def test_an_action_is_its_origin_and_its_target_as_the_mover_sees_them():
    game = load_game("chess")
    state = game.new_state()
    assert (game.action_grid, game.action_count, game.plane_shape[1:]) == ((64, 88), 5701, (8, 8))
    assert state.find_action("e2e4") == chess.E2 * 88 + chess.E4
    assert state.child("e2e4").find_action("e7e5") == chess.E2 * 88 + chess.E4
    assert state.planes()[0, 1].tolist() == [1] * 8


@pytest.mark.parametrize("name", GAMES)
def test_states_copy_hash_and_pickle(name):
    game = load_game(name)
    state = played_out(game.new_state(seed=3), random.Random(1), 9)
    restored = pickle.loads(pickle.dumps(state))
    twins = [restored, copy.copy(state), copy.deepcopy(state), game.parse(state.text)]
    assert {state, *twins} == {state}
    assert state != state.child(state.legal_actions()[0], 0) and state != state.text
    assert restored.history == state.history and len(state.history) == 9
    assert (
        played_out(restored, random.Random(2)).history
        == played_out(state, random.Random(2)).history
    )
    assert len(twins[1].history) == 9

    assert state.planes().shape == game.plane_shape and state.planes().any()
    assert not state.mask().any() and state.legal_actions() == []
    assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")
    with pytest.raises(InputError, match="the game is over"):
        state.apply(0)


def test_a_pickle_keeps_the_past_that_repetition_needs():
    state = load_game("chess").new_state()
    for step in (["g1f3", "g8f6", "f3g1", "f6g8"] * 2)[:-1]:
        state.apply(step)
    drawn = pickle.loads(pickle.dumps(state)).child("f6g8")
    assert drawn.reason == "repetition" and drawn != drawn.game.parse(drawn.text)


def test_odds_are_exact_and_copies_roll_afresh(alea):
    state = load_game("riisfeldt").parse(ATTACK, seed=1)
    miss, hit = state.outcomes("e4d5")
    assert (miss.step, miss.description, hit.damage) == ("e4d5:0", "miss", 1)
    assert isinstance(hit.odds, Fraction) and miss.odds + hit.odds == 1
    assert state.child("e4d5", 1) == state.child("e4d5:1") != state.child("e4d5:0")
    hits = sum(state.copy().apply("e4d5") for _ in range(4000))
    assert hits / 4000 == pytest.approx(hit.probability, abs=0.03)
    fresh = [load_game("riisfeldt").parse(ATTACK, seed) for seed in range(20)]
    rolls = [pickle.loads(pickle.dumps(other)).apply("e4d5") for other in fresh]
    assert [(other.child("e4d5"), other.apply("e4d5"))[1] for other in fresh] == rolls

    start = alea.lines("setup", "--game", "shecs", "--seed", 5, "--count", 3)[2]["position"]
    assert load_game("shecs").new_state(5, 2).text == start


def test_rule_files_and_overrides_load(tmp_path):
    (tmp_path / "mine.toml").write_text('name = "<b>mine"\nextends = "gardner"\n')
    game = load_game(tmp_path / "mine.toml", overrides={"rules.max_plies": 4})
    assert game == load_game(tmp_path / "mine.toml", ["rules.max_plies=4"]) != load_game("gardner")
    assert played_out(game.new_state(), random.Random(1)).reason == "max-plies"
    assert pickle.loads(pickle.dumps(game)).name == "<b>mine"


def test_bad_input_raises_and_changes_nothing():
    state = load_game("riisfeldt").parse(ATTACK)
    for arguments, message in [
        ((0,), "action 0 is not legal"),
        ((-1,), "not legal"),
        (("e4e6",), "not a legal action"),
        (("e4d5", 2), "from 0 to 1"),
        (("e4d5:7",), "not a possible outcome"),
        (("e4d5:0", 1), "names its outcome"),
    ]:
        with pytest.raises(InputError, match=message):
            state.apply(*arguments)
    for wrong in (1.5, None, 2**70):
        with pytest.raises((TypeError, OverflowError)):
            state.apply(wrong)
    assert (state.text, state.history) == (ATTACK, [])
    with pytest.raises(InputError, match="chess"):
        load_game("chss")
    with pytest.raises(InputError, match="rules of"):
        Agent("random", "chess").act(state)
    with pytest.raises(TypeError):
        package.State()


def test_any_agent_gives_a_move(alea, installed):
    game = load_game("chess")
    state = game.new_state()
    for step in ("f2f3", "e7e5", "g2g4"):
        state.apply(step)
    _, address = alea.listen("serve")
    engine = f"uci:cmd={installed('stockfish')},depth=3"
    for spec in ("best", "mcts:sims=300", f"remote:server={address},kind=minimax", engine):
        assert state.action_text(Agent(spec, game, seed=1).act(state)) == "d8h4"
    analysis = Agent("minimax:depth=2", game).analyse(state)
    assert analysis.white_value < -0.9 and set(analysis.policy) == set(state.legal_actions())
    assert Agent("random", game).analyse(state).white_value is None


def test_games_and_matches_are_those_of_the_program(alea):
    spec, game = "mcts:sims=8", "gardner+wounds"
    alea.run("selfplay", "--game", game, "--agent", spec, "--games", 6, "--seed", 4, "--out", "own")
    records = play_games(Agent(spec, game), games=6, seed=4, out=alea.folder / "python")
    for folder in ("own", "python"):
        stored = [record.to_message() for record in read_games(alea.folder / folder)]
        assert stored == [record.to_message() for record in records]

    result = play_match(Agent(spec, game), "random", games=20, seed=4)
    own = alea.json("match", spec, "random", "--game", game, "--games", 20, "--seed", 4)
    assert (result.wins, result.losses) == (own["wins"], own["losses"])
    assert result.low == pytest.approx(own["score_low"], abs=1e-3)


def test_the_writer_takes_records_and_your_own_search(alea):
    game = load_game("gardner+riisfeldt")
    (record,) = play_games(Agent("mcts:sims=8", game), games=1, seed=1)
    state, policies = game.new_state(seed=1), []
    while not state.is_over:
        policies.append(dict.fromkeys(state.legal_actions()[:2], 3))
        state.apply(state.legal_actions()[0])
    with RecordWriter(alea.folder / "games/mine.alea") as writer:
        writer.add(record)
        writer.add(state, np.full(len(policies), 0.25), policies)
        with pytest.raises(InputError, match="not over"):
            writer.add(game.new_state())
        with pytest.raises(InputError, match="1 values and 0 policies"):
            writer.add(state, [0])
    with pytest.raises(InputError, match="exists"):
        RecordWriter(alea.folder / "games/mine.alea")
    assert alea.json("records", "verify", "games")["games"] == 2
    first, second = read_games(alea.folder / "games")
    assert np.allclose(first.policy_shares, record.policy_shares, atol=0.002)
    assert (second.white_values[0], second.policy(0)[1].tolist()) == (0.25, [0.5, 0.5])
