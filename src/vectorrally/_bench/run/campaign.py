"""Running a suite: every course, contestant and seed that the folder does not yet hold."""

import zlib
from collections.abc import Callable
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Any

from vectorrally._bench.results.records import Record
from vectorrally._bench.results.store import recording
from vectorrally._bench.run.evidence import save_evidence
from vectorrally._bench.run.instances import export_instances, fixed_runs
from vectorrally._bench.run.pool import Pool
from vectorrally._bench.run.runs import RunLimits, Trial
from vectorrally._bench.suite.contestants import Warn
from vectorrally._bench.suite.reading import Suite
from vectorrally._version import __version__

CampaignWatch = Callable[[int, int, Record | None], None]  # runs done, runs in all, the latest


def run_campaign(
    suite: Suite,
    out: Path,
    pool: Pool,
    *,
    jobs: int | None,
    command: str,
    warn: Warn,
    watch: CampaignWatch,
) -> None:
    """`jobs` is None on a cluster, whose workers decide how many runs share a machine."""
    with recording(out, _description(suite, command)) as (records, add):
        planned = _plan(suite, out, pool, jobs, warn)
        stored = {record.key for record in records}
        due = [pair for key, pair in planned.items() if key not in stored]
        done = len(planned) - len(due)
        watch(done, len(planned), None)
        # A portfolio wants every core, so it has the machine to itself.
        for alone in (False, True):
            batch = (_loaded(*pair) for pair in due if pair[0].contestant.takes_every_core == alone)
            for _, record in pool.each(batch, 1 if alone and jobs else None):
                add(record)
                done += 1
                watch(done, len(planned), record)
        save_evidence(out, records, planned, pool)


def _plan(
    suite: Suite, out: Path, pool: Pool, jobs: int | None, warn: Warn
) -> dict[object, tuple[Trial, Path | None]]:
    """Every run of the suite by its key, with the file of its formula if it is a fixed one."""
    if suite.fixed:
        folder = out / "instances"
        runs = fixed_runs(suite, export_instances(suite, folder, pool, warn), jobs)
        return {run.key: (run, folder / file if file else None) for run, file in runs}
    limits = RunLimits(suite.timeout, suite.memory_limit)
    planned: dict[object, tuple[Trial, Path | None]] = {}
    for seed, entry, contestant in product(suite.seeds, suite.entries, suite.contestants):
        sharing = 1 if jobs and contestant.takes_every_core else jobs
        run = Trial(entry, contestant, seed, limits, sharing)
        planned[run.key] = run, None
    return planned


def _loaded(run: Trial, file: Path | None) -> Trial:
    return replace(run, formula=zlib.compress(file.read_bytes(), 1)) if file else run


def _description(suite: Suite, command: str) -> dict[str, Any]:
    return {
        "suite": suite.name,
        "commands": [command],
        "settings": {
            "fixed": suite.fixed,
            "timeout": suite.timeout,
            "memory_limit": suite.memory_limit,
            "vectorrally": __version__,
        },
        "contestants": {c.name: {**asdict(c), "version": c.version()} for c in suite.contestants},
        "courses": {
            entry.course.name: {"course": entry.course.to_data(), "known": entry.known}
            for entry in suite.entries
        },
    }
