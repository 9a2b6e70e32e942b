"""A user's own net in Alea's search, on Alea's targets, and behind Alea's API."""

import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
import torch
from conftest import ROOT
from torch.utils.data import DataLoader

from alea import (
    Agent,
    Client,
    InputError,
    Leaves,
    Server,
    ServiceError,
    VectorEnv,
    load_game,
    play_games,
    read_games,
    read_samples,
)
from alea import gymnasium as alea_gymnasium
from alea.torch import RecordDataset

NAME = "gardner+riisfeldt"
GAME = load_game(NAME)


class Linear(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(1)
        self.drop = torch.nn.Dropout()
        self.layer = torch.nn.Linear(int(np.prod(GAME.plane_shape)), 1 + GAME.action_count)

    def forward(self, planes):
        outputs = self.layer(self.drop(planes.flatten(1)))
        return outputs[:, :1].tanh(), outputs[:, 1:]


def answers(value=0.0, logit=0.0):
    return lambda x: (np.full(len(x), value), np.full((len(x), GAME.action_count), logit))


def python(*arguments):
    variables = os.environ | {"PYTHONPATH": str(ROOT / "tools/python/src")}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)


def test_search_follows_the_nets_logits_in_batches_across_games():
    state, sizes = GAME.new_state(), []
    liked = state.find_action("b1c3")

    def evaluator(planes):
        assert threading.current_thread() is threading.main_thread()
        sizes.append(len(planes))
        values, logits = answers()(planes)
        logits[:, liked] = 30
        return values, logits

    agent = Agent("mcts:sims=4", GAME, evaluator=evaluator)
    assert agent.act(state) == liked
    assert len(play_games(agent, games=40, threads=2)) == 40
    assert max(sizes) >= 20
    env = VectorEnv(GAME, 8, opponent=agent, side=1)
    env.reset()
    assert env.state(7).history == ["b1c3"]


def test_a_module_is_asked_in_eval_mode_and_left_in_its_own():
    net = Linear()
    agent = Agent("best:nodes=8", GAME, evaluator=net)
    first, again = (play_games(agent, games=2, seed=1)[0].to_message() for _ in range(2))
    assert first == again and net.drop.training


def fails(planes):
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("evaluator", "error", "message"),
    [
        (fails, KeyError, "mine"),
        (answers(value=np.nan), InputError, "value that is NaN"),
        (answers(value=3), InputError, "not from -1 to 1"),
        (answers(logit=np.nan), InputError, "logit that is NaN"),
        (lambda x: (np.zeros(len(x)), np.zeros((len(x), 3))), InputError, r"logits have the shape"),
        (lambda x: (np.zeros((2, 2)), None), InputError, r"values have the shape \[2, 2\]"),
        (lambda x: x, InputError, r"must return \(values, logits\)"),
    ],
)
def test_a_faulty_net_raises_and_leaves_no_thread(evaluator, error, message):
    threads = set(os.listdir("/proc/self/task"))
    agent = Agent("mcts:sims=8", GAME, evaluator=evaluator)
    for use in (
        lambda: agent.act(GAME.new_state()),
        lambda: play_games(agent, games=8, threads=2),
        lambda: VectorEnv(GAME, 4, opponent=agent, side=1, threads=1).reset(),
    ):
        with pytest.raises(error, match=message):
            use()
    # The system may list a thread for a moment after it has been joined.
    for _ in range(1000):
        if set(os.listdir("/proc/self/task")) <= threads:
            return
        threading.Event().wait(0.01)
    pytest.fail("a thread is left")


def test_an_agent_refuses_what_it_cannot_do():
    with pytest.raises(InputError, match="needs the agent mcts"):
        Agent("minimax", GAME, evaluator=answers())
    agent = Agent("mcts:sims=2", GAME, evaluator=lambda x: agent.act(GAME.new_state()))
    with pytest.raises(RuntimeError, match="in the middle of another call"):
        agent.act(GAME.new_state())


@pytest.mark.parametrize(
    "call",
    [
        "endless.act(state)",
        "alea.play_match(endless, 'random')",
        "alea.VectorEnv('chess', 2, opponent=endless).reset()",
        "alea.Server(print, 'chess', ':0').wait()",
    ],
)
def test_ctrl_c_stops_a_long_call(call):
    program = f"""if True:
        import alea, os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        state = alea.load_game("chess").new_state()
        endless = alea.Agent("minimax:depth=60", "chess")
        threading.Thread(target=alea.Agent("minimax:depth=60", "chess").act, args=[state],
                         daemon=True).start()
        try:
            threading.Timer(0.5, os.kill, [os.getpid(), {signal.SIGINT.value}]).start()
            {call}
        except KeyboardInterrupt:
            print("stopped")"""
    with python("-c", program) as process:
        try:
            assert (process.communicate(timeout=120)[0], process.returncode) == ("stopped\n", 0)
        finally:
            process.kill()


def test_the_dataset_has_the_targets_of_the_program(alea):
    alea.run("selfplay", "--game", NAME, "--agent", "mcts:sims=8", "--games", 3, "--out", "games")
    alea.run("records", "encode", "games", "--out", "samples")
    samples, data = (
        next(read_samples(alea.folder / "samples")),
        RecordDataset(alea.folder / "games"),
    )
    planes, mask, policy, value = next(
        iter(DataLoader(pickle.loads(pickle.dumps(data)), len(data)))
    )
    assert np.allclose(value, samples.mover_values, atol=1e-6)
    assert np.allclose(np.sort(policy[mask]), np.sort(samples.policy), atol=0.002)
    assert mask.sum(1).tolist() == np.diff(samples.leaves.action_starts).tolist()
    start = GAME.parse(next(read_games(alea.folder / "games")).start)
    assert (planes[0].numpy() == start.planes()).all() and (
        data[0].mask.numpy() == start.mask()
    ).all()
    with pytest.raises(InputError, match="different planes"):
        RecordDataset([alea.folder / "games", *play_games(Agent("random", "chess"), games=1)])


def test_the_program_plays_a_served_net_as_python_does(alea):
    net = Linear().double()
    with Server(net, GAME, "127.0.0.1:0") as server, Client(server.address) as client:
        spec = f"mcts:sims=4,eval=grpc://{server.address}"
        alea.run("selfplay", "--game", NAME, "--agent", spec, "--games", 2, "--out", "games")
        own = play_games(Agent("mcts:sims=4", GAME, evaluator=net), games=2, seed=1)
        for served, record in zip(read_games(alea.folder / "games"), own, strict=True):
            assert served.actions.tolist() == record.actions.tolist()
        short = ["--game", NAME, "--set", "rules.max_plies=6", "--games", 20]
        assert alea.json("match", spec, "random", *short)["games"] == 20
        alea.run("study", "--agent", spec, *short, "--out", "study")
        assert client.new_game().analyse("mcts:sims=4").model_id.startswith("python-")

        beyond = np.array([65_000], np.uint16)
        with pytest.raises(ServiceError, match="out of range"):
            client.evaluate(Leaves(beyond, np.array([0, 1]), beyond, beyond, np.array([0, 1])))


def test_a_served_net_keeps_its_mode_and_shares_its_weights():
    net, modes = Linear(), []
    net.register_forward_pre_hook(lambda served, _: modes.append((net.training, served.training)))
    with Server(net, GAME, "127.0.0.1:0") as server, Client(server.address) as client:
        torch.nn.init.constant_(net.layer.bias, 20)
        assert client.evaluate(client.new_game().encode())[0].tolist() == [1]
    assert modes == [(True, False)]


def test_an_agent_that_its_evaluator_refers_to_is_freed():
    net = Linear()
    net.agent = Agent("mcts:sims=2", GAME, evaluator=net)
    env = alea_gymnasium.env(GAME, opponent=net.agent, side=1)
    assert env.reset(seed=1)[1] == {"side": 1}
    gone = weakref.ref(net)
    del net, env
    gc.collect()
    assert gone() is None


def test_a_program_ends_cleanly_beside_a_daemons_net_and_a_fork_does_not_hang():
    program = """if True:
        import alea, numpy, os, threading, time
        game = alea.load_game("gardner")
        def slow(planes):
            time.sleep(0.002)
            return numpy.zeros(len(planes)), numpy.zeros((len(planes), game.action_count))
        with alea.Server(slow, game, ":0") as server:
            if os.fork() == 0:
                try:
                    alea.Agent(f"mcts:eval=grpc://{server.address}", game)
                except RuntimeError as error:
                    print(error, flush=True)
                os._exit(0)
            os.wait()
        agent = alea.Agent("mcts:sims=1000000", game, evaluator=slow)
        threading.Thread(target=agent.act, args=[game.new_state()], daemon=True).start()
        time.sleep(0.3)"""
    with python("-c", program) as process:
        assert "spawn" in process.communicate(timeout=120)[0] and process.returncode == 0


def test_a_server_ends_with_the_exception_of_its_net():
    with pytest.raises(InputError, match="needs token_file"):
        Server(answers(), GAME, "0.0.0.0:0")
    server = Server(fails, GAME, "127.0.0.1:0")
    with Client(server.address) as client, contextlib.suppress(ServiceError):
        client.new_game().analyse("mcts:sims=4")
    with pytest.raises(KeyError, match="mine"):
        server.wait()


def test_a_resnet_file_plays_through_pytorch(alea):
    alea.run("selfplay", "--game", NAME, "--agent", "random", "--games", 2, "--out", "games")
    small = ["--net", "resnet", "--tune", "net.width=16", "--tune", "net.blocks=1", "--steps", 1]
    alea.run("train", "--data", "games", *small, "--out", "net.safetensors")
    spec = f"mcts:sims=1,noise=0,eval={alea.folder / 'net.safetensors'}"
    own = alea.json("analyse", "--game", NAME, "--agent", spec)
    value = Agent(spec, GAME).analyse(GAME.new_state()).white_value
    assert value == pytest.approx(own["white_value"], abs=1e-3)


def test_the_example_runs_its_loop():
    with python(ROOT / "tools/python/examples/own_net.py", "gardner", 0.001) as process:
        assert "Against random" in process.communicate(timeout=240)[0]
