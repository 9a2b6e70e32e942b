"""Each of the service's limits, at its bound and one past it."""

import grpc
import numpy as np
import pytest
from grpc import StatusCode
from test_service import CHESS, SHUFFLE, grpcurl, serve

from alea import Model

OK, INVALID = StatusCode.OK, StatusCode.INVALID_ARGUMENT
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
QUICK = "mcts:sims=1,eval=material"
# A field that no message has, with the value 0.
UNKNOWN_FIELD = b"\x78\x00"


def empty_leaves(count):
    return {"leaves": {"feature_counts": [0] * count, "action_counts": [0] * count}}


def actions(count):
    keys = {"slots": [0] * count, "classes": [0] * count}
    return {"leaves": {"feature_counts": [0], "action_counts": [count], **keys}}


def message_of(size):
    """One unknown field of bytes, whose length takes four."""
    length = bytes((size - 5) >> 7 * i & 127 | 128 * (i < 3) for i in range(4))
    return {"raw": b"\x7a" + length + bytes(size - 5)}


def overridden(*overrides):
    return {"game": {**CHESS, "overrides": overrides}}


def test_requests_are_taken_up_to_each_limit(alea):
    _, api, _ = serve(alea, "--max-search-nodes", 1000)
    rules, analyse, evaluate = "Rules.ListActions", "Analysis.Analyse", "Evaluation.Evaluate"
    for method, limit, request in [
        ("Rules.ListGames", 2**19, lambda n: {"raw": UNKNOWN_FIELD * n}),
        (evaluate, 65_536, empty_leaves),
        (evaluate, 3_000_000, actions),
        (rules, 2**18, lambda n: {"game": {"toml": 'name = "a" #'.ljust(n)}}),
        (rules, 2**16, lambda n: {"game": CHESS, "position": START.ljust(n)}),
        (rules, 256, lambda n: overridden(*["rules.max_plies=9"] * n)),
        (rules, 512, lambda n: overridden("rules.max_plies=9".ljust(n))),
        (analyse, 512, lambda n: {"agent": QUICK.ljust(n)}),
        (analyse, 256, lambda n: {"agent": QUICK, "lines": n}),
        (analyse, 1000, lambda n: {"agent": f"mcts:sims={n}"}),
        (analyse, 1000, lambda n: {"agent": f"minimax:nodes={n}"}),
        (analyse, 10_000, lambda n: {"agent": f"{QUICK},ms={n}"}),
    ]:
        statuses = [api.status(method, **request(n)) for n in (limit, limit + 1)]
        assert statuses == [OK, INVALID], (method, limit)

    sizes = [api.status("Rules.ListGames", **message_of(n)) for n in (2**24, 2**24 + 1)]
    assert sizes == [OK, StatusCode.RESOURCE_EXHAUSTED]
    for method in (analyse, evaluate, "Model.FetchModel"):
        names = [api.status(method, model_id="x" * n) for n in (512, 513)]
        assert names == [StatusCode.NOT_FOUND, INVALID], method
    # The first gets as far as the repetition that ends the game.
    for steps, cause in [(20_000, r"history\[8\]"), (20_001, "above the limit of 20000")]:
        with pytest.raises(grpc.RpcError, match=cause):
            api(rules, game=CHESS, history=(SHUFFLE * 5001)[:steps])


def test_the_last_input_of_the_largest_net_stands_for_no_other(alea, root):
    net = Model.load(root / "core/games/nets/riisfeldt.safetensors")
    rows = net.weights["input.weight"]
    net.weights["input.weight"] = np.resize(rows, (65_536, rows.shape[1]))
    net.save(alea.folder / "large.safetensors")
    _, api, _ = serve(alea, "--model", "large.safetensors")
    for feature, status in [(65_535, OK), (65_536, INVALID), (2**32 - 1, INVALID)]:
        leaves = {"feature_counts": [1], "features": [feature], "action_counts": [0]}
        assert api.status("Evaluation.Evaluate", leaves=leaves) == status


def test_services_are_described_and_answer_under_any_host_name(alea):
    _, api, _ = serve(alea)
    assert "rpc NewGame" in grpcurl(api.address, "describe", "alea.v1.RulesService")
    listed = grpcurl("-authority", "elsewhere", api.address, "alea.v1.RulesService/ListGames")
    assert "shecs+wounds" in listed
    with pytest.raises(grpc.RpcError, match="UNIMPLEMENTED"):
        api.channel.unary_unary("/alea.v1.RulesService/Resign")(b"")
    # The services that reflection lists are registered for this name, and check no token.
    options = [("grpc.enable_http_proxy", 0), ("grpc.default_authority", "x" * (2**14 + 1))]
    with pytest.raises(grpc.RpcError, match="(?s)RESOURCE_EXHAUSTED.*metadata"):
        grpc.insecure_channel(api.address, options).unary_unary("/alea.v1.RulesService/NewGame")(
            b""
        )
