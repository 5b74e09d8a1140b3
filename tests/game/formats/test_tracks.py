"""Files as people have them, from the reader through to the answer."""

import re

import pytest

from support.paint import painted_bend
from support.reference import shortest
from support.tracks import TRACKS, expected_rows, needs_tracks
from vectorrally import InputError, load, solve

ROWS = expected_rows()
SAMPLE = [
    "jhu/odd-crlf/L-track.txt",
    "mdplib/small-error.track",
    "momba/tiny.track",
    "racetrackgym/river/river-narrow.track",
    "zhaw/tracks/quarter-mile.txt",
    "zmdp/small-b.racetrack",
]


@needs_tracks
@pytest.mark.parametrize("file", ROWS)
def test_every_track_loads_or_is_refused_for_its_cause(file):
    refused, _, cause = ROWS[file]["moves"].partition(": ")
    if refused != "refused":
        assert load(TRACKS / file).on_grid
        return
    pattern = {"empty": "is empty", "ragged rows": r"line \d+: ragged rows"}.get(cause)
    characters = "".join(re.findall(r"'(.)'", cause))
    pattern = pattern or rf"line \d+, cell \d+: unknown character '(?i:[{characters}])'"
    with pytest.raises(InputError, match=f"{re.escape(file)}: .*{pattern}"):
        load(TRACKS / file)
    if characters:
        assert load(TRACKS / file, legend=dict.fromkeys(characters, "wall")).on_grid


@needs_tracks
@pytest.mark.parametrize(("contact", "column"), [("enter", "moves"), ("rounded", "moves_rounded")])
@pytest.mark.parametrize("file", SAMPLE)
def test_a_track_of_each_family_has_its_known_answer(file, contact, column):
    result = solve(load(TRACKS / file, contact=contact), solver="cadical")
    assert (result.status, result.moves) == ("optimal", int(ROWS[file][column]))


@needs_tracks
def test_the_smallest_public_image():
    result = solve(load(TRACKS / "images/popov/map0.ppm", road="dark"), solver="cadical")
    assert (result.status, result.moves) == ("optimal", 12)


@pytest.mark.parametrize("background", ["white", (0, 0, 0, 0)])
def test_a_painted_track(tmp_path, background):
    painted_bend(background).save(tmp_path / "bend.png")
    course = load(tmp_path / "bend.png")
    result = solve(course, solver="cadical")
    assert (result.status, result.moves) == ("optimal", shortest(course))
