"""Self-play, training and the service, as a user drives them."""

import json
import signal
import subprocess

import pytest
from safetensors import safe_open


def test_the_demo_runs_twice(alea):
    quick = ["--seconds", 2, "--set", "rules.max_plies=6"]
    text = alea.run("demo", *quick).stdout
    assert "Records: runs/demo/records" in text
    assert len(text.split("Try next:\n")[1].splitlines()) == 3
    second = alea.json("demo", *quick)
    assert second["run"] == "runs/demo-2"
    assert second["steps"] > 0
    assert second["curve"][0]["games"] == 0
    assert alea.json("records", "verify", second["records"])["games"] == second["games"] > 0


def test_a_net_trained_on_records_beats_random(alea):
    alea.run("selfplay", "--agent", "minimax:depth=1", "--games", 400, "--out", "games")
    alea.run("train", "--data", "games", "--out", "net.safetensors", "--steps", 400)
    match = alea.json("match", "mcts:sims=8,eval=net.safetensors", "random", "--games", 60)
    assert match["score_low"] > 0.6
    with safe_open(alea.folder / "net.safetensors", "np") as model:
        assert model.metadata()["architecture"] == "sparse"
        assert model.get_tensor("input.weight").shape[1] == 128
    assert "already exists" in alea.refuses("train", "--data", "games", "--out", "net.safetensors")


def test_threads_and_shards_give_the_same_games(alea):
    play = ["selfplay", "--agent", "mcts:sims=8", "--games", 7, "--seed", 5]
    alea.run(*play, "--threads", 1, "--out", "one")
    alea.run(*play, "--threads", 2, "--out", "two")
    for shard in range(3):
        alea.run(*play, "--shard", f"{shard}/3", "--out", "shards")
    games = alea.lines("records", "export", "one")
    assert alea.lines("records", "export", "two") == games
    assert sorted(alea.lines("records", "export", "shards"), key=lambda g: g["index"]) == games
    assert "already holds records" in alea.refuses(*play, "--out", "one")
    assert "already holds records" in alea.refuses(*play, "--shard", "0/3", "--out", "one")


def has_bytes(folder):
    return any(file.stat().st_size for file in folder.rglob("*.alea"))


def test_ctrl_c_keeps_every_finished_game(alea):
    process = alea.start(
        "selfplay", "--agent", "mcts:sims=8", "--games", 10**9, "--out", "games", "--json"
    )
    alea.wait_until(lambda: has_bytes(alea.folder))
    process.send_signal(signal.SIGINT)
    report = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 1
    assert alea.json("records", "verify", "games")["games"] == report["games"] > 0


def test_a_worker_feeds_a_learner_that_is_killed_and_restarted(alea):
    learn = [
        "learn",
        "--game",
        "shecs+wounds",
        "--run",
        "run",
        "--minutes",
        10,
        "--remote-only",
        "--json",
    ]
    learner, address = alea.listen(*learn)
    before = alea.json("worker", "--server", address, "--games", 20)["games"]
    learner.kill()
    learner.wait()
    worker = alea.start("worker", "--server", address, "--games", 20, "--json")
    learner, _ = alea.listen(*learn, address=address)
    after = json.loads(worker.communicate(timeout=120)[0])["games"]
    learner.terminate()
    learner.terminate()
    report = json.loads(learner.communicate(timeout=60)[0])
    assert (learner.returncode, report["finished"]) == (1, False)
    assert report["games"] == before + after
    assert report["steps"] > 0
    assert (
        len({game["index"] for game in alea.lines("records", "export", "run")}) == report["games"]
    )

    resumed = alea.json("learn", "--run", "run", "--minutes", 0.002)
    assert resumed["game"] == "shecs+wounds"
    assert resumed["steps"] >= report["steps"]
    assert "other rules" in alea.refuses("learn", "--run", "run", "--game", "chess")


def test_a_served_model_answers_as_the_file_does(alea):
    alea.run("learn", "--game", "shecs+riisfeldt", "--run", "run", "--minutes", 0.005)
    server, address = alea.listen("serve", "--run", "run")
    remote = alea.json("analyse", "--agent", f"mcts:sims=50,eval=grpc://{address}")
    assert remote["actions"] == alea.json("analyse", "--agent", "mcts:sims=50,eval=run")["actions"]
    listing = subprocess.check_output(
        ["grpcurl", "-plaintext", address, "alea.v1.ModelService/ListModels"]
    )
    assert json.loads(listing)["models"][0]["rules"]["name"] == "shecs+riisfeldt"
    assert "only serves a model" in alea.refuses("worker", "--server", address)
    assert "in use" in alea.run("serve", "--run", "run", "--listen", address, status=1).stderr
    server.terminate()
    assert server.wait(timeout=60) == 0
    assert (
        "cannot reach" in alea.run("worker", "--server", address, "--patience", 0, status=1).stderr
    )


def test_only_a_resnet_needs_libtorch(alea, monkeypatch):
    monkeypatch.setenv("ALEA_TORCH_MODULE", "missing.so")
    alea.run("selfplay", "--agent", "random", "--games", 1, "--out", "games")
    assert alea.json("learn", "--run", "run", "--games", 20)["steps"] > 0
    done = alea.run("learn", "--run", "deep", "--net", "resnet", status=1)
    assert "libtorch module" in done.stderr
    assert not (alea.folder / "deep").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("perfet", "nearest is 'perft'"),
        ("perft --dept 1", "nearest is '--depth'"),
        ("perft", "--depth is required"),
        ("perft --depth -1", "--depth must be a whole number"),
        ("moves --position nonsense", "bad position 'nonsense'"),
        ("moves --positions junk", "junk:1: bad position"),
        ("moves --after e2e5", "not a legal action"),
        ("moves --set rules.chek=ignore", "nearest is 'rules.check'"),
        ("analyse --agent mcts:eval=junk", "not a safetensors file"),
        ("analyse --agent mcts:eval=grpc://nowhere", "HOST:PORT"),
        ("selfplay --games 1 --out a", "--agent"),
        ("selfplay --agent random --games 1 --out a --shard 2/2", "--shard"),
        ("records stats junk", "not an Alea record file"),
        ("records verify gone", "no file or folder 'gone'"),
        ("learn --run . --minutes 0.01", "not a run"),
        ("learn --run a --minutes nan", "--minutes must be a number"),
        ("learn --run a --tune net.widht=32", "nearest is 'net.width'"),
        ("serve --model junk --listen 0.0.0.0:0", "--insecure"),
    ],
)
def test_bad_input_is_named(alea, arguments, cause):
    (alea.folder / "junk").write_text("this is neither a model nor a record\n")
    assert cause in alea.refuses(*arguments.split())
    assert [path.name for path in alea.folder.iterdir()] == ["junk"]


def test_damaged_records_are_reported_and_the_rest_is_read(alea):
    played = alea.json("selfplay", "--agent", "random", "--games", 400, "--out", "games")
    file = alea.folder / played["records"]
    file.write_bytes(file.read_bytes()[:-10])
    assert 0 < alea.json("records", "stats", "games", status=2)["games"] < 400
    assert "cut short" in alea.refuses("records", "verify", "games")


def test_every_command_has_help_with_an_example(alea):
    def commands(*group):
        listing = alea.run(*group, "--help").stdout.partition("SUBCOMMANDS:")[2]
        return [line.split()[0] for line in listing.splitlines() if line[2:3].isalpha()]

    paths = [[name] for name in commands() if name not in ("records", "slurm")]
    paths += [[group, name] for group in ("records", "slurm") for name in commands(group)]
    assert len(paths) >= 17
    for path in paths:
        assert f"alea {' '.join(path)}" in alea.run(*path, "--help").stdout.split("Examples:")[1]


def test_a_run_from_a_book_goes_on_and_plays(alea):
    (alea.folder / "book.epd").write_text("4k3/8/8/8/8/8/8/R3K3 w - -\n")
    quick = ["--run", "run", "--minutes", 0.002]
    alea.run("learn", "--game", "book", "--set", "setup.file=book.epd", *quick)
    for name in ("00000.alea", "00007.alea"):
        (alea.folder / "run/records" / name).write_bytes(bytes(100))
    said = alea.run("learn", *quick).stderr
    assert "00000.alea' is not an Alea record file" in said
    assert "00007.alea' is not the run's own" in said
    assert alea.json("analyse", "--agent", "mcts:eval=run")["position"].startswith("4k3/8")
    (alea.folder / "run/checkpoint.safetensors").unlink()
    assert "is missing" in alea.refuses("learn", *quick)


def test_an_interrupted_training_leaves_the_old_model(alea):
    alea.run("selfplay", "--agent", "random", "--games", 3, "--out", "games")
    assert "must be a file" in alea.refuses("train", "--data", "-", "--out", "net.safetensors")
    (alea.folder / "net.safetensors").write_text("old")
    process = alea.start(
        "train", "--data", "games", "--out", "net.safetensors", "--force", "--steps", 10**9
    )
    assert process.stderr.readline().startswith("train")
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 1
    assert (alea.folder / "net.safetensors").read_text() == "old"
    assert (alea.folder / "net.partial.safetensors").exists()
