import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from subprocess import PIPE

import psutil
import pytest

from support import encodings
from support.benching import SMALL, is_gone, stored, until
from support.cli import COMMAND
from vectorrally import InputError
from vectorrally._bench.run import cluster as dask_pool

distributed = pytest.importorskip("distributed")
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def answers(folder):
    keys = ("course", "contestant", "seed", "status", "moves")
    return sorted(tuple(made[key] for key in keys) for made in stored(folder))


class Cluster:
    """A scheduler on the loopback address, and whatever is started beside it."""

    def __init__(self, stack, folder):
        self.stack, self.folder, file = stack, folder, folder / "scheduler.json"
        self.scheduler = self.start(
            *DASK, "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file
        )
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *command, **how):
        process = subprocess.Popen(list(map(str, command)), **{"cwd": self.folder, **how})
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def worker(self, **how):
        options = ["--nthreads", 1, "--no-nanny", "--local-directory", self.folder]
        return self.start(*DASK, "worker", self.address, *LOOPBACK, *options, **how)

    def bench(self, *arguments, **how):
        options = ["--scheduler", self.address, "--out", self.folder / "cluster"]
        return self.start(*COMMAND, "bench", *arguments, *options, stderr=PIPE, text=True, **how)


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path)


def test_a_campaign_outlives_a_worker(cluster, tmp_path):
    # The course and the class are named by relative paths, and are gone once they have been read.
    home = tmp_path / "home"
    home.mkdir()
    (home / "small.json").write_text(json.dumps(SMALL.to_data()))
    shutil.copy(encodings.__file__, home / "mine.py")
    solvers = ["--solver", "search", "--solver", "cadical", "--solver", "mine.py:Exact"]
    victim, _ = cluster.worker(), cluster.worker()
    with distributed.Client(cluster.address) as client:
        client.wait_for_workers(2, timeout=120)

    bench = cluster.bench("small.json", *solvers, "--seed", 0, "--seed", 1, cwd=home)
    in_mid_run = until(lambda: runs_of(victim))
    victim.kill()
    for file in ("small.json", "mine.py"):
        (home / file).unlink()
    assert bench.wait(300) == 0, bench.stderr.read()
    until(lambda: all(map(is_gone, in_mid_run)))

    names = ("cadical/order", "search", "z3/Exact")
    expected = [("small", name, seed, "optimal", 7) for name in names for seed in (0, 1)]
    assert answers(tmp_path / "cluster") == expected
    assert all(made["host"] and made["hardware"] for made in stored(tmp_path / "cluster"))


def test_a_lost_scheduler_is_no_internal_fault(cluster):
    bench = cluster.bench("paper", "--solver", "search")
    assert "no worker yet" in bench.stderr.readline()
    until((cluster.folder / "cluster" / "campaign.json").exists)
    cluster.scheduler.kill()
    _, errors = bench.communicate(timeout=120)
    assert (bench.returncode, "Traceback" in errors) == (2, False), errors
    assert "was lost" in errors


def test_a_late_worker_without_the_package_is_named(cluster, tmp_path):
    (tmp_path / "hidden").mkdir()
    (tmp_path / "hidden" / "vectorrally.py").write_text("raise ModuleNotFoundError")
    bench = cluster.bench("paper", "--solver", "search")
    assert "no worker yet" in bench.stderr.readline()
    cluster.worker(env={**os.environ, "PYTHONPATH": str(tmp_path / "hidden")})
    _, errors = bench.communicate(timeout=120)
    assert bench.returncode == 2
    assert re.search(r"worker tcp://127\S+ needs vectorrally \S+, and has none", errors)


def runs_of(worker):
    try:
        children = psutil.Process(worker.pid).children()
        return [child for child in children if "vectorrally._bench.run.child" in child.cmdline()]
    except psutil.Error:
        return []


def test_an_absent_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(dask_pool, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        pool = dask_pool.cluster_pool(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", print)
        with pytest.raises(InputError, match="no Dask scheduler answers"), pool:
            pass
