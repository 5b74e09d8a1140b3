"""What users stored with release 0.1.0 opens with the same meaning. Never regenerate its files."""

import csv
import hashlib
import json
import shutil
from pathlib import Path

import pytest

import vectorrally
from support.cli import run

STORED = Path(__file__).parent / "401465e"
COURSES = {
    "riddler.json": (12, "3c777f92cae955a0872406d651cba530352a0b449580a2d5cc2a1d8b62945ae8"),
    "bend.txt": (7, "f36fffbc57210e453d93ad25be6366654303495e9e4464cd715e4bc2e8aed3e5"),
    "bend-rounded.toml": (6, "8ea48ec6255dd7ccea0a5d5860daf06a32b8632c700f4a9c45d23426b69fec46"),
    "tour.toml": (19, "eef3f684e1abd526dd1ac7fee09daab5cb560e89007bdb2dc11ada7e403216f4"),
}


def test_the_files_are_as_released():
    digest = hashlib.sha256()
    for file in sorted(path for path in STORED.rglob("*") if path.is_file()):
        digest.update(file.read_bytes())
    assert digest.hexdigest() == "400f79805611dd8b18ead99387108100cfddcd28eae70b40d600fdf9e978b9c0"


@pytest.mark.parametrize("file", COURSES)
def test_a_course_keeps_its_hash_and_its_minimum(file):
    course = vectorrally.load(STORED / file)
    result = vectorrally.solve(course)
    assert (result.status, result.moves, course.hash) == ("optimal", *COURSES[file])


@pytest.mark.parametrize(
    ("file", "course", "moves"),
    [
        ("optimal.json", "paper", 12),
        ("constrained.json", "paper", 19),
        ("tour-result.json", STORED / "tour.toml", 19),
    ],
)
def test_a_result_replays_on_its_course(file, course, moves):
    course = vectorrally.load(course)
    checked = vectorrally.check(course, STORED / file)
    assert (checked.accepted, checked.moves, checked.warnings) == (True, moves, ())
    assert json.loads((STORED / file).read_text())["course"]["hash"] == course.hash


def test_a_partial_result_resumes_from_its_bound():
    course = vectorrally.load("paper-x4")
    result = vectorrally.solve(course, resume=STORED / "partial.json", max_moves=18)
    assert (result.lower_bound, result.trusted_bound, result.warnings) == (19, 19, ())


def test_a_constrained_bound_holds_only_under_its_constraint():
    course, stored = vectorrally.load("paper"), STORED / "constrained.json"
    same = vectorrally.solve(course, constraints="speed <= 1", resume=stored)
    assert (same.status, same.moves, same.trusted_bound) == ("optimal", 19, 19)
    free = vectorrally.solve(course, resume=stored)
    assert (free.status, free.moves, free.trusted_bound) == ("optimal", 12, None)


@pytest.mark.parametrize(
    ("folder", "course", "claim"),
    [
        ("proof-bound", "paper", ("unknown", None, 12)),
        ("proof-rounded", STORED / "bend-rounded.toml", ("optimal", 6, 6)),
    ],
)
def test_a_certificate_proves_the_same(folder, course, claim):
    course = vectorrally.load(course)
    verdict = vectorrally.verify(STORED / folder, course)
    assert verdict.accepted, verdict.reason
    assert (verdict.status, verdict.moves, verdict.lower_bound) == claim
    assert verdict.course.hash == course.hash


def test_stored_runs_are_reported_whole(tmp_path):
    runs = shutil.copytree(STORED / "runs", tmp_path / "runs")
    assert run("report", runs).returncode == 0
    with (runs / "report.csv").open(encoding="utf-8-sig") as file:
        reported = [(r["course"], r["contestant"], int(r["moves"])) for r in csv.DictReader(file)]
    assert sorted(reported) == sorted(
        (r["course"], r["contestant"], r["moves"]) for r in lines(runs)
    )
    assert len(reported) == 6


def test_a_suite_names_the_same_runs(tmp_path):
    def meaning(runs):
        keys = ("course", "course_hash", "solver", "encoding", "status", "moves")
        return sorted([str(record[key]) for key in keys] for record in lines(runs))

    assert run("bench", STORED / "suite.toml", "--out", tmp_path / "runs").returncode == 0
    assert meaning(tmp_path / "runs") == meaning(STORED / "runs")
    contestants = json.loads((tmp_path / "runs" / "campaign.json").read_text())["contestants"]
    assert [entry["lemmas"] for entry in contestants.values() if entry["encoding"]] == [True, True]


def lines(runs):
    return [json.loads(line) for line in (runs / "runs.jsonl").read_text().splitlines()]
