"""Fixed instances: for each course, the complete formulas at its optimum and one below."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from vectorrally._bench.results.records import FORMAT
from vectorrally._bench.results.store import MANIFEST, file_stem, read_json, write_file
from vectorrally._bench.run.formulas import is_dimacs, suffix
from vectorrally._bench.run.pool import Pool
from vectorrally._bench.run.runs import Job, RunLimits, Trial
from vectorrally._bench.suite.contestants import Contestant, Warn
from vectorrally._bench.suite.entries import Entry
from vectorrally._bench.suite.reading import Suite
from vectorrally._engines.choice import AUTO
from vectorrally._errors import InputError
from vectorrally._version import __version__

_PATIENCE = 60.0  # seconds at least, for finding an optimum and for writing a formula
_ROOM = 4096  # megabytes at least, likewise


@dataclass(frozen=True)
class Instance:
    file: str
    course: str
    course_hash: str
    encoding: str
    k: int
    optimum: int
    status: str
    vectorrally: str = __version__


def export_instances(suite: Suite, folder: Path, pool: Pool, warn: Warn) -> list[Instance]:
    """Write those of the suite's instances that the folder lacks, and list them in a manifest."""
    stored = {i.file: i for i in _read_manifest(folder) if (folder / i.file).exists()}
    limits = RunLimits(max(suite.timeout, _PATIENCE), max(suite.memory_limit, _ROOM))
    optima = {instance.course_hash: instance.optimum for instance in stored.values()}
    optima |= {e.course.hash: e.known for e in suite.entries if isinstance(e.known, int)}
    unknown = [e for e in suite.entries if e.known is None and e.course.hash not in optima]
    for _, record in pool.each(Trial(e, Contestant(AUTO, AUTO), 0, limits) for e in unknown):
        if record.status == "optimal" and not record.fault:
            optima[record.course_hash] = record.moves

    wanted: dict[Instance, Entry] = {}
    for entry in suite.entries:
        if entry.course.hash in optima:
            wanted |= dict.fromkeys(_instances(suite, entry, optima[entry.course.hash]), entry)
        else:
            warn(f"{entry.course.name} is left out: it has no optimum, or none was found in time")
    missing = [instance for instance in wanted if stored.get(instance.file) != instance]
    jobs = [_export(instance, wanted[instance], limits) for instance in missing]
    subjects = dict(zip(map(id, jobs), missing, strict=True))
    for job, (reply, measured, formula) in pool.each(jobs):
        instance = subjects[id(job)]
        if reply["status"] == "written":
            write_file(folder / instance.file, zlib.decompress(formula).decode())
            stored[instance.file] = instance
            listing = [asdict(stored[file]) for file in sorted(stored)]
            manifest = json.dumps({"format": FORMAT, "instances": listing}, indent=1)
            write_file(folder / MANIFEST, manifest + "\n")
        else:
            warn(f"{instance.file} was not written: {measured.limit or reply['reason']}")
    written = [instance for instance in wanted if stored.get(instance.file) == instance]
    if not written:
        raise InputError("the suite has no fixed instance")
    return written


def fixed_runs(
    suite: Suite, instances: list[Instance], jobs: int | None
) -> Iterator[tuple[Trial, str | None]]:
    """Each run, still without its formula, and the file of that formula if it has one."""
    files = {(i.course, i.k, i.encoding): i.file for i in instances}
    entries = {entry.course.name: entry for entry in suite.entries}
    limits = RunLimits(suite.timeout, suite.memory_limit)
    for seed in suite.seeds:
        for course, k, optimum in dict.fromkeys((i.course, i.k, i.optimum) for i in instances):
            entry = replace(entries[course], known=optimum)
            for contestant in suite.contestants:
                run = Trial(entry, contestant, seed, limits, jobs, k)
                yield run, files.get((course, k, contestant.encoding or ""))


def _instances(suite: Suite, entry: Entry, optimum: int) -> Iterator[Instance]:
    name = entry.course.name
    for encoding in dict.fromkeys(c.encoding for c in suite.contestants if c.encoding):
        for k in range(max(optimum - 1, 0), optimum + 1):
            file = f"{file_stem(name, encoding, f'k{k}')}.{suffix(encoding)}"
            status = "sat" if k == optimum else "unsat"
            yield Instance(file, name, entry.course.hash, encoding, k, optimum, status)


def _export(instance: Instance, entry: Entry, limits: RunLimits) -> Job:
    request = {
        "job": "export",
        "course": entry.course.to_data(),
        "moves": instance.k,
        "to": "dimacs" if is_dimacs(instance.encoding) else "smt2",
        "encoding": instance.encoding,
        "status": instance.status,
    }
    return Job(request, limits)


def _read_manifest(folder: Path) -> list[Instance]:
    if not (folder / MANIFEST).exists():
        return []
    try:
        return [Instance(**fields) for fields in read_json(folder / MANIFEST)["instances"]]
    except (KeyError, TypeError):
        raise InputError(f"{folder / MANIFEST}: is not a manifest of instances") from None
