"""Saving what is needed to reproduce a wrong answer or a crash."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from vectorrally._bench.results.disagreements import disagreements
from vectorrally._bench.results.records import Record
from vectorrally._bench.results.store import file_stem, write_file
from vectorrally._bench.run.formulas import suffix
from vectorrally._bench.run.pool import Pool
from vectorrally._bench.run.runs import Job, RunLimits, Trial
from vectorrally._engines.choice import read_label
from vectorrally._game.formats.document import to_json

FOLDER = "failures"


def folder_of(record: Record) -> str:
    bound = [] if record.k is None else [f"k{record.k}"]
    return f"{FOLDER}/{file_stem(record.course, *bound, record.contestant, f's{record.seed}')}"


def save_evidence(
    out: Path,
    records: Sequence[Record],
    runs: Mapping[object, tuple[Trial, Path | None]],
    pool: Pool,
) -> None:
    """`runs` has each run by its key, with the file of its formula if it is a fixed instance."""
    taps: dict[int, tuple[Job, Record, Path]] = {}
    for record, denied in _failures(records):
        folder = out / folder_of(record)
        if record.key not in runs or (folder / "run.json").exists():
            continue
        run, instance = runs[record.key]
        write_file(folder / "course.json", to_json(run.entry.course))
        if instance:
            write_file(folder / f"formula{instance.suffix}", instance.read_text(encoding="utf-8"))
        elif job := _tap(run, record, denied):
            taps[id(job)] = job, record, folder
            continue
        _close(folder, record)
    for job, finished in pool.each([job for job, _, _ in taps.values()]):
        _, record, folder = taps[id(job)]
        if finished.formula:
            name = f"formula.{suffix(job.request['choice']['encoding'])}"
            write_file(folder / name, zlib.decompress(finished.formula).decode())
        _close(folder, record)


def _failures(records: Sequence[Record]) -> Iterator[tuple[Record, int | None]]:
    """Each wrong or crashed run, with the length that it falsely refuted if there is one."""
    wrong = {found.record.key: found.denied for found in disagreements(records)}
    for record in records:
        if record.key in wrong or record.status == "crash":
            yield record, wrong.get(record.key)


def _tap(run: Trial, record: Record, denied: int | None) -> Job | None:
    """Under lazy cuts the formula depends on the solver's own models, so the run is repeated."""
    choice = run.contestant.choice(run.seed)
    denied = denied if record.refuted is None else record.refuted
    engine = read_label(record.bound_by or "")
    if not choice.encoding and "encoding" in engine:  # one of the engines of auto
        choice = replace(choice, solver=engine["solver"], encoding=engine["encoding"])
    if not choice.encoding:
        return None
    request = {
        "job": "tap",
        "course": run.entry.course.to_data(),
        "choice": asdict(choice),
        "first": (record.lower_bound or 0) if denied is None else denied,
        "last": denied,
    }
    return Job(request, RunLimits(2 * run.limits.timeout + 10, 2 * run.limits.memory_limit))


def _close(folder: Path, record: Record) -> None:
    """The record is written last, to show that the folder is complete."""
    write_file(folder / "run.json", json.dumps(asdict(record)) + "\n")
