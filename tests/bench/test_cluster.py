import json
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from support.benching import is_gone, stored, until
from support.cli import COMMAND, run
from support.courses import CASES
from vectorrally import InputError
from vectorrally._bench.run import pool

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def answers(folder):
    keys = ("course", "contestant", "seed", "status", "moves")
    return sorted(tuple(made[key] for key in keys) for made in stored(folder))


def test_a_campaign_outlives_a_worker(tmp_path):
    # The course is named by a relative path, which means nothing in the workers' folder.
    suite = [
        "bench",
        "paper",
        "momentum.txt",
        "sealed",
        "--solver",
        "search",
        "--solver",
        "cadical",
    ]
    with ExitStack() as stack:

        def start(*command, cwd=tmp_path):
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), cwd=cwd))
            stack.callback(process.kill)
            return process

        dask, file = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
        start(*dask, "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file)
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = [*dask, "worker", address, *LOOPBACK, "--nthreads", 1, "--no-nanny"]
        victim, _ = (start(*worker, "--local-directory", tmp_path) for _ in range(2))
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)

        out = tmp_path / "cluster"
        bench = start(*COMMAND, *suite, "--scheduler", address, "--out", out, cwd=CASES)
        in_mid_run = until(lambda: runs_of(victim))
        victim.kill()
        assert bench.wait(300) == 0
        until(lambda: all(map(is_gone, in_mid_run)))

    assert run(*suite, "--out", tmp_path / "local", cwd=CASES).returncode == 0
    assert answers(out) == answers(tmp_path / "local")
    assert len(set(answers(out))) == len(stored(out)) == 6
    assert all(made["status"] in ("optimal", "unreachable") for made in stored(out))
    assert all(made["host"] and made["hardware"] for made in stored(out))


def runs_of(worker):
    try:
        children = psutil.Process(worker.pid).children()
        return [child for child in children if "vectorrally._bench.run.child" in child.cmdline()]
    except psutil.Error:
        return []


def test_an_absent_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(pool, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        cluster = pool.cluster_pool(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", print)
        with pytest.raises(InputError, match="no Dask scheduler answers"), cluster:
            pass
