"""Fixed instances: for each course, the complete formulas at its optimum and one below."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from vectorrally._bench.results.records import FORMAT
from vectorrally._bench.results.store import MANIFEST, file_stem, read_json, write_file
from vectorrally._bench.run.optima import find_optima, generous_limits
from vectorrally._bench.run.pool import Pool
from vectorrally._bench.run.runs import Job, RunLimits, Trial
from vectorrally._bench.suite.contestant import Contestant
from vectorrally._bench.suite.contestants import Warn
from vectorrally._bench.suite.entries import Entry
from vectorrally._bench.suite.reading import Suite
from vectorrally._errors import InputError
from vectorrally._version import __version__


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
    encoding_digest: str | None = None  # of a user's class


def export_instances(suite: Suite, folder: Path, pool: Pool, warn: Warn) -> list[Instance]:
    """Write those of the suite's instances that the folder lacks, and list them in a manifest."""
    stored = {i.file: i for i in _read_manifest(folder) if (folder / i.file).exists()}
    limits = generous_limits(suite)
    optima = {instance.course_hash: instance.optimum for instance in stored.values()}
    optima |= {e.course.hash: e.known for e in suite.entries if isinstance(e.known, int)}
    unknown = [e for e in suite.entries if e.known is None and e.course.hash not in optima]
    found = find_optima(unknown, limits, pool)
    optima |= {course: moves for course, moves in found.items() if isinstance(moves, int)}

    wanted: dict[Instance, Job] = {}
    for entry in suite.entries:
        if entry.course.hash in optima:
            wanted |= dict(_instances(suite, entry, optima[entry.course.hash]))
        else:
            warn(f"{entry.course.name} is left out: it has no optimum, or none was found in time")
    missing = [instance for instance in wanted if stored.get(instance.file) != instance]
    jobs = [wanted[instance] for instance in missing]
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
    files = {(i.course, i.k, i.encoding, i.encoding_digest): i.file for i in instances}
    entries = {entry.course.name: entry for entry in suite.entries}
    limits = RunLimits(suite.timeout, suite.memory_limit)
    for seed in suite.seeds:
        for course, k, optimum in dict.fromkeys((i.course, i.k, i.optimum) for i in instances):
            entry = replace(entries[course], known=optimum)
            for contestant in suite.contestants:
                run = Trial(entry, contestant, seed, limits, jobs, k)
                yield run, files.get((course, k, *_formula_of(contestant)))


def _formula_of(contestant: Contestant) -> tuple[str, str | None]:
    """Contestants that agree in this get the same formulas."""
    return contestant.encoding or "", contestant.own.digest if contestant.own else None


def _instances(suite: Suite, entry: Entry, optimum: int) -> Iterator[tuple[Instance, Job]]:
    """Each with the job that writes it."""
    course = entry.course
    for (encoding, digest), contestant in {_formula_of(c): c for c in suite.contestants}.items():
        for k in range(max(optimum - 1, 0), optimum + 1):
            stem = file_stem(course.name, *filter(None, [encoding, digest]), f"k{k}")
            file, status = f"{stem}.{contestant.suffix}", "sat" if k == optimum else "unsat"
            request = {
                "job": "export",
                "course": course.to_data(),
                "moves": k,
                "to": "dimacs" if contestant.is_dimacs else "smt2",
                "encoding": encoding,
                **contestant.source,
                "status": status,
            }
            instance = Instance(file, course.name, course.hash, encoding, k, optimum, status)
            yield replace(instance, encoding_digest=digest), Job(request, generous_limits(suite))


def _read_manifest(folder: Path) -> list[Instance]:
    if not (folder / MANIFEST).exists():
        return []
    try:
        return [Instance(**fields) for fields in read_json(folder / MANIFEST)["instances"]]
    except (KeyError, TypeError):
        raise InputError(f"{folder / MANIFEST}: is not a manifest of instances") from None
