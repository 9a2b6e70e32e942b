"""`VectorEnv`, and the environments for PettingZoo and Gymnasium."""

import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import alea
from alea import InputError, VectorEnv

GAMES = ["chess", "shecs+wounds", "dice-chess", "pawngeon-room+xd6h"]


def trace(env, steps):
    batches = [env.reset()]
    return batches + [env.step(env.random_actions()) for _ in range(steps)]


@pytest.mark.parametrize("name", GAMES)
def test_it_plays_the_games_of_the_seed_and_starts_the_next(name):
    game = alea.load_game(name, {"rules.max_plies": 20})
    env = VectorEnv(game, 5, seed=7)
    batch, indices = env.reset(), list(range(5))
    states = [game.new_state(7, index) for index in indices]
    for _ in range(60):
        actions = env.random_actions()
        movers, batch = batch.to_act, env.step(actions)
        for i, state in enumerate(states):
            state.apply(actions[i])
            assert batch.dones[i] == state.is_over
            assert batch.rewards[i] == (state.white_result or 0) * (1 - 2 * movers[i])
            if state.is_over:
                indices[i] += 5
                states[i] = state = game.new_state(7, indices[i])
            assert (batch.planes[i] == state.planes()).all()
            assert (batch.masks[i] == state.mask()).all() and batch.to_act[i] == state.to_act
    assert env.state(-1).history == states[-1].history and min(indices) >= 10


@pytest.mark.parametrize("opponent", [None, "mcts:sims=4"])
def test_one_seed_gives_the_same_games_on_any_threads(opponent):
    envs = [VectorEnv("gardner+wounds", 100, 3, opponent=opponent, threads=n) for n in (1, 5)]
    for one, other in zip(trace(envs[0], 40), trace(envs[1], 40), strict=True):
        assert all(map(np.array_equal, one, other))
    assert not np.array_equal(trace(envs[0], 3)[-1].planes, trace(envs[0], 3)[-1].planes)


def test_rewards_are_for_the_side_that_faces_the_opponent():
    batches = trace(VectorEnv("gardner", 16, 1, opponent="minimax:depth=3"), 40)
    assert batches[0].to_act.tolist() == [0, 1] * 8
    rewards = np.concatenate([batch.rewards[batch.dones] for batch in batches])
    assert len(rewards) > 16 and rewards.mean() < -0.8
    batches = trace(VectorEnv("dice-chess", 4, 1, opponent="random", side=1), 40)
    assert all(batch.to_act.all() for batch in batches)


def test_torch_shares_the_arrays_and_sparse_features_are_the_states():
    env = VectorEnv("chess960", 3, 1)
    first = env.reset()
    kept = first.planes.copy()
    assert torch.from_numpy(first.planes).data_ptr() == first.planes.ctypes.data
    env.step(torch.from_numpy(first.masks).byte().argmax(1))
    assert (first.planes == kept).all()

    sparse = VectorEnv("chess960", 3, 1, sparse=True)
    batch = sparse.reset()
    assert batch.planes.size == 0
    assert (batch.features[batch.feature_starts[2] :] == sparse.state(2).features()).all()


def test_a_bad_step_raises_and_plays_nothing():
    env = VectorEnv("chess", 3, 1)
    with pytest.raises(InputError, match=r"reset\(\)"):
        env.step([0, 0, 0])
    env.reset()
    legal = env.random_actions()
    for actions, message in [
        ([*legal[:2], 0], "game 2: action 0 is not legal"),
        (legal[:2], r"shape \[2\], not \[3\]"),
        (legal[:, None], r"shape \[3, 1\]"),
        (legal * 1.0, "integers"),
    ]:
        with pytest.raises(InputError, match=message):
            env.step(actions)
    assert env.state(0).history == []
    for options in ({"count": 0}, {"count": 2, "side": 0}, {"count": 2, "seed": -1}):
        with pytest.raises(InputError):
            VectorEnv("chess", **options)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_and_gymnasium_accept_it(name):
    api_test(alea.pettingzoo.env(name), num_cycles=300)
    seed_test(lambda: alea.pettingzoo.env(name), num_cycles=30)
    check_env(alea.gymnasium.env(name, opponent="mcts:sims=4").unwrapped)


def test_their_rewards_go_to_the_winner():
    env = alea.pettingzoo.env("chess")
    env.reset()
    for step in ("f2f3", "e7e5", "g2g4", "d8h4"):
        env.step(env.unwrapped.position.find_action(step))
    assert env.rewards == {"white": -1, "black": 1}

    env = alea.gymnasium.env("gardner", opponent="minimax:depth=4", side=1)
    env.reset(seed=1)
    with pytest.raises(InputError, match="not legal"):
        env.step(0)
    while not (answer := env.step(env.action_space.sample()))[2]:
        assert answer[1] == 0
    assert answer[1] == -1
