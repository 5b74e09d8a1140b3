"""Solver programs that misbehave give `unknown`, with the reason, and leave nothing behind."""

import shlex
import shutil
import sys
import time

import psutil
import pytest

from vectorrally import InputError, load, solve
from vectorrally._backends import invocation
from vectorrally._failures import GaveUpError

PAPER = load("paper")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes the command of a shell script. Afterwards, none of its processes or files is left."""
    scratch, pids = tmp_path / "scratch", tmp_path / "pids"
    scratch.mkdir()
    pids.touch()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))

    def command(script):
        path = tmp_path / "my solver"
        path.write_text(f"#!/bin/sh\nPIDS={shlex.quote(str(pids))}\necho $$ >> $PIDS\n{script}\n")
        path.chmod(0o755)
        return f"mine={shlex.quote(str(path))} {{file}}"

    yield command
    deadline = time.monotonic() + 10
    while (
        alive := list(filter(is_alive, pids.read_text().split()))
    ) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not alive
    assert not list(scratch.iterdir())


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_gives_up(result, reason):
    assert (result.status, result.path, result.lower_bound) == ("unknown", None, 0)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("encoding", "script", "reason"),
    [
        ("cuts", "echo unknown", "'unknown'"),
        ("cuts", "echo unsatisfied", "'unsatisfied'"),
        ("cuts", r"printf '\377\376'", "answered"),
        ("cuts", "true", "answered ''"),
        ("cuts", "echo 'no licence' >&2; exit 7", "'no licence', with exit code 7"),
        ("cuts", """echo '(error "line 3")'; echo unsat""", "line 3"),
        ("cuts", "echo unsat; exit 1", "unsat, but with exit code 1"),
        ("cuts", "echo unsat; echo '(error \"no model\")'; exit 9", "exit code 9"),
        ("cuts", "echo unsat; echo sat", "unsat, and then 'sat'"),
        ("cuts", "echo unsat; kill -9 $$", "died (Killed"),
        ("cuts", "echo sat; echo '((x@0'", "model cannot be read"),
        ("order", "echo s UNKNOWN", "'s UNKNOWN'"),
        ("order", "exit 20", "answered ''"),
        ("order", "echo s UNSATISFIABLE; exit 10", "UNSATISFIABLE, but with exit code 10"),
        ("order", "echo s SATISFIABLE; exit 20", "SATISFIABLE, but with exit code 20"),
        ("order", "echo parse error; echo s UNSATISFIABLE; exit 20", "parse error"),
        ("order", "echo s UNSATISFIABLE; echo s SATISFIABLE", "answered"),
        ("order", "echo s UNSATISFIABLE; kill -9 $$", "died (Killed"),
        ("order", "echo s SATISFIABLE; echo v -1 0; exit 10", "does not satisfy"),
        ("order", "echo s SATISFIABLE; echo v one; exit 10", "model cannot be read"),
    ],
)
def test_a_bad_answer_proves_nothing(program, encoding, script, reason):
    assert_gives_up(solve(PAPER, solver_cmd=program(script), encoding=encoding), reason)


def test_a_made_up_model_is_not_a_path(program):
    zeros = r"s/^(declare-fun \(.*\) () Int)/(\1 0)/p; s/^(declare-fun \(.*\) () Bool)/(\1 true)/p"
    result = solve(PAPER, solver_cmd=program(f"echo sat; echo '('; sed -n '{zeros}' $1; echo ')'"))
    assert_gives_up(result, "model")


def test_overrunning_the_timeout(program):
    command = program("trap '' TERM INT; sleep 600 & echo $! >> $PIDS; wait")
    assert_gives_up(solve(PAPER, solver_cmd=command, timeout=1.5), "timeout")


def test_running_out_of_memory(program):
    hog = "import time; hoard = b'x' * 600_000_000; time.sleep(600)"
    command = program(f"exec {shlex.quote(sys.executable)} -c {shlex.quote(hog)}")
    assert_gives_up(solve(PAPER, solver_cmd=command, memory_limit=500, timeout=60), "memory limit")


def test_endless_output_is_cut_off(monkeypatch):
    monkeypatch.setattr(invocation, "MAX_OUTPUT_BYTES", 2**20)
    with pytest.raises(GaveUpError, match="printed over 1 MB"):
        invocation.run_on(["yes"], "")


@pytest.mark.parametrize(
    ("real", "encoding", "hint"),
    [("cadical", None, "add --encoding order"), ("z3", "order", "such as cuts")],
)
def test_the_wrong_kind_of_file_says_what_to_change(program, real, encoding, hint):
    if not shutil.which(real):
        pytest.skip(f"the program {real} is not on PATH")
    result = solve(PAPER, solver_cmd=program(f'exec {real} "$1"'), encoding=encoding)
    assert_gives_up(result, hint)


def test_the_seed_and_options_reach_the_program(program, tmp_path):
    seen = tmp_path / "seen"
    command = program(f'echo "$@" >> {shlex.quote(str(seen))}').replace(
        " {file}", " -s{seed} {file}"
    )
    solve(PAPER, solver_cmd=command, encoding="order", seed=7, solver_options={"mode": "fast"})
    assert seen.read_text().splitlines()[0] == "-s7 --mode=fast /dev/stdin"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"solver_cmd": "cadical {file}"}, "expected 'NAME=PROGRAM"),
        ({"solver_cmd": "cadical --seed=1 {file}"}, "expected 'NAME=PROGRAM"),
        ({"solver_cmd": "mine="}, "expected 'NAME=PROGRAM"),
        ({"solver_cmd": "mine=sh 'open"}, "no closing quotation"),
        ({"solver_cmd": "mine=./nonesuch {file}"}, "not a program"),
        ({"solver_cmd": "mine=sh {file}", "solver": "z3"}, "defines mine"),
    ],
)
def test_a_bad_command_is_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(PAPER, **arguments)
