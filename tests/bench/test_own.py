"""A user's encoding class as a contestant."""

import json
from pathlib import Path

import pytest

from support import encodings
from support.benching import SMALL, stored
from support.cli import run
from vectorrally import InputError
from vectorrally._bench.suite.reading import read_suite

# A wall to go round. The best way cuts its corner, which SameSide forbids.
CORNER = SMALL.replace(bounds=[0, 0, 2, 1], obstacles=[[1, 0, 1, 0]], finish=[[2, 0, 2, 0]])


@pytest.fixture
def home(tmp_path):
    """Holds `mine.py`, which leaves a mark whenever it is loaded, and two courses."""
    mark = f"\nopen({str(tmp_path / 'loaded')!r}, 'w').close()\n"
    (tmp_path / "mine.py").write_text(Path(encodings.__file__).read_text() + mark)
    for name, course in (("small", SMALL), ("corner", CORNER)):
        (tmp_path / f"{name}.json").write_text(json.dumps(course.to_data()))
    return tmp_path


def test_a_repaired_class_is_ranked_below_the_right_one(home):
    solvers = ["--solver", "z3/mine.py:Exact", "--solver", "mine.py:Anything"]
    done = run("bench", "small.json", *solvers, "--out", "out", cwd=home)
    assert done.returncode == 0, done.stderr
    exact, lax = stored(home / "out")
    assert (exact["status"], exact["moves"], exact["known"], exact["repairs"]) == (
        "optimal",
        7,
        7,
        0,
    )
    assert lax["repairs"] > 0
    places = [line.split()[:2] for line in done.stdout.splitlines()[1:3]]
    assert places == [["1", "z3/Exact"], ["–", "z3/Anything"]]

    (home / "loaded").unlink()
    assert run("report", "out", cwd=home).returncode == 0
    assert not (home / "loaded").exists()
    assert "avoids_obstacles" not in (home / "out" / "campaign.json").read_text()

    (home / "mine.py").write_text((home / "mine.py").read_text() + "# changed")
    again = run("bench", "small.json", *solvers, "--out", "out", cwd=home)
    assert again.returncode == 2
    assert "encoding_digest was" in again.stderr


def test_a_class_that_forbids_legal_moves_is_wrong_even_alone(home):
    done = run("bench", "corner.json", "--solver", "mine.py:SameSide", "--out", "out", cwd=home)
    assert done.returncode == 1
    assert done.stdout.startswith("DISAGREEMENTS\n  z3/SameSide on small")
    assert len(list(home.glob("out/failures/*/formula.smt2"))) == 1


def test_classes_compete_on_fixed_instances(home):
    wanted = ["--encoding", "mine.py:Exact", "--encoding", "mine.py:Anything"]
    done = run(
        "bench", "small.json", "--solver", "z3", *wanted, "--fixed", "--out", "out", cwd=home
    )
    answers = {(r["contestant"], r["k"]): r["status"] for r in stored(home / "out")}
    assert (answers["z3/Exact", 6], answers["z3/Exact", 7]) == ("unsat", "sat")
    assert "z3/Anything on small (k = 6), seed 0: says that 6 moves suffice" in done.stdout
    assert done.returncode == 1


def test_a_suite_finds_its_classes_beside_it(home):
    entries = '[{solver = ["z3", "cadical"], encoding = "mine.py:Exact"}]'
    (home / "suite.toml").write_text(f'format = 2\ncourses = "paper"\ncontestants = {entries}')
    warnings = []
    suite = read_suite([str(home / "suite.toml")], warn=warnings.append)
    assert [one.name for one in suite.contestants] == ["z3/Exact"]
    assert warnings == ["cadical is left out: it cannot take Exact"]


def test_a_missing_class_is_named(home):
    with pytest.raises(InputError, match="unknown class 'Exakt'"):
        read_suite(["paper"], settings={"contestants": f"{home}/mine.py:Exakt"}, warn=print)
