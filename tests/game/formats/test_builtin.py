import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.reference import shortest
from vectorrally import InputError, load
from vectorrally._game.formats import builtin

CASES = Path(__file__).parents[2] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize(
    "course", [c for c in builtin.listed() if c.name != "tour"], ids=lambda c: c.name
)
def test_a_name_gives_the_course_and_the_answer_of_its_case(course):
    file = f"{course.name}.json"
    assert load(course.name) == load(CASES / file)
    (case,) = (case for case in EXPECTED["cases"] if case["file"] == file and "options" not in case)
    assert case["moves"] == (course.moves or "open")
    assert bool(course.moves) == bool(course.source)


@pytest.mark.parametrize(("sequence", "suffix"), [("A351041", ""), ("A351042", "-diamond")])
def test_circles_carry_their_published_lap_lengths(sequence, suffix):
    published = EXPECTED["circle_radius_1_up"][sequence]
    circles = [builtin.find(f"circle-{n}{suffix}") for n in range(1, len(published) + 2)]
    assert [circle.moves for circle in circles] == [*published, None]


def test_the_tour_has_the_answer_that_it_is_listed_with():
    assert shortest(load("tour")) == builtin.find("tour").moves


def test_any_scale_and_radius():
    assert load("paper-x7").obstacles[0].to_data() == [14, 14, 28, 28]
    assert load("paper-x1000000").bounds.x2 == 10**7
    assert load("Circle-35").lap.gate == ((35, 0), (108, 0))


def test_a_file_wins_over_a_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper").write_text("s.f")
    Path("riddler").mkdir()
    assert load("paper").on_grid
    assert load("riddler").lap


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("papr", "papr: no such file or built-in course; did you mean 'paper'"),
        ("missing.toml", "missing.toml: no such file or built-in course; `vectorrally courses`"),
        ("paper-x0", "paper-x0: the scale must be from 1 to 1,000,000"),
        ("circle-99999", "the radius must be from 1 to 10,000"),
        (".", "is a folder"),
        ("", "'': no such file"),
        ("a\0b", "no such file"),
    ],
)
def test_unknown_names(name, message):
    with pytest.raises(InputError, match=message):
        load(name)


def test_reading_and_sketching_import_no_heavy_library():
    script = """
import sys
from vectorrally._game import drawing
from vectorrally import Course, load
for course in load("tour"), Course.from_text("s.#.f"):
    assert drawing.sketch(course, None, 80)
assert not {"numpy", "matplotlib", "PIL"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
