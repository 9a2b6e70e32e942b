"""`alea completion`, and its script in an interactive bash."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

# What is typed before a tab, and the line that it should become.
CASES = [
    ("tourn", "tournament "),
    ("records ver", "records verify "),
    ("match random random --ref", "match random random --referee "),
    ("odds --format perc", "odds --format percent "),
    ("odds --format=perc", "odds --format=percent "),
    ("slurm learn --net res", "slurm learn --net resnet "),
    ("completion z", "completion zsh "),
    ("games transc", "games transcendental "),
    ("setup --game shecs+wo", "setup --game shecs+wounds "),
    ("setup --game my", r"setup --game my\ rules.toml "),
    (r"setup --game my\ r", r"setup --game my\ rules.toml "),
    ("records stats --json ru", "records stats --json runs/"),
    ("match mcts:eval=ru", "match mcts:eval=runs/"),
    ('moves --after "e2e4 --seed" --js', 'moves --after "e2e4 --seed" --json '),
    ("perft --depth ru", "perft --depth ru"),
    ("nonsense ru", "nonsense ru"),
]


def test_bash_completes_what_is_typed(alea):
    (alea.folder / "runs").mkdir()
    (alea.folder / "my rules.toml").touch()
    # Ctrl-T notes the line as it stands, and Ctrl-U clears it.
    (alea.folder / "bashrc").write_text(
        'source <(alea completion bash)\nbind -x \'"\\C-t": echo "$READLINE_LINE" >>lines\'\n'
        "stty -icanon -echo\necho ready\n"
    )
    variables = {
        "PATH": f"{Path(alea.program).parent}:{os.environ['PATH']}",
        "HOME": str(alea.folder),
        "INPUTRC": os.devnull,
        "TERM": "vt100",
    }
    ours, theirs = pty.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
    command = ["bash", "--rcfile", "bashrc", "-i"]
    bash = subprocess.Popen(command, cwd=alea.folder, env=variables, **terminal)
    os.close(theirs)
    with open(ours, "r+b", buffering=0) as keyboard:
        assert any(b"ready" in line for line in keyboard)
        keyboard.write("".join(f"alea {typed}\t\x14\x15" for typed, _ in CASES).encode())
        keyboard.write(b"echo $((6 * 7)) done; exit\n")
        assert any(b"42 done" in line for line in keyboard)
        bash.wait(timeout=60)
    lines = (alea.folder / "lines").read_text().splitlines()
    assert lines == [f"alea {completed}" for _, completed in CASES]


def suggested(alea, line):
    lines = alea.run("completion", "--line", f"alea {line}").stdout.splitlines()
    return {line.split("\t")[0] for line in lines[1:]}


@pytest.mark.parametrize("command", ["", "records", "records show", "learn", "slurm selfplay"])
def test_the_suggestions_are_those_of_the_help(alea, command):
    text = alea.run(*command.split(), "--help").stdout.partition("Examples:")[0]
    flags = re.findall(r"^ +(?:-h, +)?(?<! {11})(--[\w-]+)", text, re.MULTILINE)
    assert suggested(alea, f"{command} -") == set(flags)
    if commands := re.findall(r"^  (\w+)", text.partition("SUBCOMMANDS:")[2], re.MULTILINE):
        assert suggested(alea, f"{command} ") == set(commands)


def test_an_unknown_shell_is_refused(alea):
    assert "nearest is 'zsh'" in alea.refuses("completion", "csh")
    assert "name a shell" in alea.refuses("completion")
