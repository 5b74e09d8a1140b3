"""Running a suite: every course, contestant and seed that the folder does not yet hold."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from vectorrally._bench.results.records import Known, Record
from vectorrally._bench.results.store import recording
from vectorrally._bench.run.evidence import save_evidence
from vectorrally._bench.run.instances import export_instances, fixed_runs
from vectorrally._bench.run.optima import find_optima, generous_limits
from vectorrally._bench.run.pool import Pool
from vectorrally._bench.run.runs import RunLimits, Trial
from vectorrally._bench.suite.contestants import Warn
from vectorrally._bench.suite.reading import Suite
from vectorrally._version import __version__

CampaignWatch = Callable[[int, int, Record | None], None]  # runs done, runs in all, the latest
Planned = tuple[Trial, Path | None]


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
        due = list(_checkable(suite, due, records, pool, warn))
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
) -> dict[object, Planned]:
    """Every run of the suite by its key, with the file of its formula if it is a fixed one."""
    if suite.fixed:
        folder = out / "instances"
        runs = fixed_runs(suite, export_instances(suite, folder, pool, warn), jobs)
        return {run.key: (run, folder / file if file else None) for run, file in runs}
    limits = RunLimits(suite.timeout, suite.memory_limit)
    planned: dict[object, Planned] = {}
    for seed, entry, contestant in product(suite.seeds, suite.entries, suite.contestants):
        sharing = 1 if jobs and contestant.takes_every_core else jobs
        run = Trial(entry, contestant, seed, limits, sharing)
        planned[run.key] = run, None
    return planned


def _checkable(
    suite: Suite, due: Sequence[Planned], stored: Sequence[Record], pool: Pool, warn: Warn
) -> Iterator[Planned]:
    """A user's encoding may forbid legal moves, so its runs get the answer to be held against."""
    optima: dict[str, Known] = {r.course_hash: r.known for r in stored if r.known is not None}
    untrusted = [run.entry for run, _ in due if run.contestant.own and run.entry.known is None]
    sought = {entry.course.hash: entry for entry in untrusted if entry.course.hash not in optima}
    optima |= find_optima(sought.values(), generous_limits(suite), pool)
    for run, file in due:
        if run.contestant.own and run.entry.known is None:
            run = replace(run, entry=replace(run.entry, known=optima.get(run.entry.course.hash)))
        yield run, file
    for name in (entry.course.name for key, entry in sought.items() if key not in optima):
        warn(f"auto did not settle {name} in time, so only other contestants can check a bound")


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
        "contestants": {c.name: c.to_data() for c in suite.contestants},
        "courses": {
            entry.course.name: {"course": entry.course.to_data(), "known": entry.known}
            for entry in suite.entries
        },
        "left_out": list(suite.left_out),
    }
