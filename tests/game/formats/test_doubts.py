"""Each warning about a map, and each piece of advice, with what following it gives."""

import pickle
import random
from itertools import pairwise, product

import pytest

from support.cells import cells_of
from vectorrally import Course, InputError, check, solve

DIGITS = {0: "road", 1: "wall", 2: "start", 3: "finish"}
CIRCUIT = "##########\n#..FS....#\n#.######.#\n#.{}......#\n##########"


def answer(text, **options):
    result = solve(Course.from_text(text, **options), solver="search")
    return result.moves, result.warnings


@pytest.mark.parametrize(
    ("text", "moves", "words", "settled"),
    [
        ("SoF", 2, "--legend o=wall", {"legend": {"o": "wall"}}),
        ("S.i.F", 3, "--legend i=road", {"legend": {"i": "road"}}),
        ("GS...F", 1, "both F and G", {"legend": {"G": "wall"}}),
        ("5\n2\nS X G\nX", 3, "--legend padding=wall", {"legend": {"padding": "wall"}}),
        ("5 2\nS # F\n#", 3, "--legend padding=road", {"legend": {"padding": "road"}}),
        ("S#.\n#..\n..F", 2, "cells (1, 2) and (0, 1)", {"contact": "touch"}),
        ("#  S  .  #\n#  #  #  #\n#  F  .  #", 3, "--format separated", {"format": "separated"}),
        ("S,,F\n#,#,#", 2, "--legend ' =wall'", {"legend": {" ": "wall"}}),
        ("s.f.>", 2, "an arrow made this a ZHAW grid", {"format": "zhaw"}),
        ("S. \n## \nF. ", 5, "spaces before or after every row", {"legend": {" ": "road"}}),
        (" .a\n ##\n .>", 5, "spaces before or after every row", {"legend": {" ": "wall"}}),
        ("a 1\n--\n s\n @\n f", 3, "before or after every row", {"legend": {" ": "wall"}}),
    ],
)
def test_a_doubt_is_a_warning_until_an_option_settles_it(text, moves, words, settled):
    found, warnings = answer(text)
    assert (found, [words in warning for warning in warnings]) == (moves, [True])
    assert answer(text, **settled)[1] == ()


@pytest.mark.parametrize(
    "text",
    [
        "4\n2\nX\nXS G",  # padding
        " #### \n S..F ",
        "#.###\n.#S.F",  # walls that meet at a corner
        ".########\nS..F....#",  # road beyond the finish, but no way round
    ],
)
def test_what_does_not_touch_the_path_is_no_warning(text):
    checked = check(Course.from_text(text), [6, 6], keypad=True)
    assert (checked.accepted, checked.warnings) == (True, ())


def test_a_finish_that_is_reached_by_reversing():
    moves, (warning,) = answer(CIRCUIT.format("."))
    assert moves == 1
    assert "reversing over the line" in warning
    assert "--legend MARK=checkpoint" in warning
    moves, warnings = answer(CIRCUIT.format("1"), legend={1: "checkpoint"})
    assert (moves > 5, warnings) == (True, ())


def test_nothing_beyond_the_finish_is_a_slip():
    course = Course.from_text("S...........F")
    checked = check(course, [(0, 0), (1, 0), (3, 0), (6, 0), (10, 0), (13, -1)])
    assert (checked.accepted, checked.warnings) == (True, ())


@pytest.mark.parametrize("seed", range(6))
def test_a_slip_is_reported_just_when_a_move_crosses_a_corner_between_walls(seed):
    rng = random.Random(seed)
    rows = ["".join(rng.choices("#.", (1, 2), k=8)) for _ in range(8)]
    rows[0], rows[-1] = "s." + rows[0][2:], rows[-1][:-2] + ".f"
    course = Course.from_text("\n".join(rows[::-1]), finish="land")
    result = solve(course, solver="search")

    def slips(a, b):
        for x, y in product(range(7), repeat=2):
            (dx, dy), (cx, cy) = (b[0] - a[0], b[1] - a[1]), (x + 0.5 - a[0], y + 0.5 - a[1])
            is_on = dx * cy == dy * cx and 0 < dx * cx + dy * cy < dx * dx + dy * dy
            pairs = rows[y][x] + rows[y + 1][x + 1], rows[y][x + 1] + rows[y + 1][x]
            yield is_on and "##" in pairs

    expected = any(any(slips(a, b)) for a, b in pairwise(result.path or ()))
    assert any("slips between" in warning for warning in result.warnings) == expected


def test_doubts_travel_with_a_course():
    course = pickle.loads(pickle.dumps(Course.from_text("5\n2\nS X G\nX"))).replace(max_speed=2)
    assert "padding" in solve(course, solver="search").warnings[0]


@pytest.mark.parametrize(
    ("text", "options", "words", "settled", "cells"),
    [
        ("2,0,3", {}, "each of 0, 2, 3 is with --legend", {"legend": DIGITS}, ["s.f"]),
        ("S,.,F", {"legend": {",": "road"}}, "seems to separate the cells", {}, ["s.f"]),
        ("S, ., F", {"legend": {",": "road"}}, "seems to separate the cells", {}, ["s.f"]),
        ("S,.,F", {"format": "typed"}, "--format separated", {"format": "separated"}, ["s.f"]),
        ("S.E", {}, "--legend 'E=MEANING'", {"legend": {"E": "finish"}}, ["s.f"]),
        ('["S . F"]', {}, "--format json-rows", {"format": "json-rows"}, ["s...f"]),
        ("2 0\n1 3\n1 1", {}, "--format separated", {"legend": DIGITS}, ["s.", "#f", "##"]),
        (
            "0,2,3\n1,0,0\n2,1,1",
            {"legend": DIGITS},
            "seem to number the rows",
            {"legend": DIGITS, "format": "separated"},
            [".sf", "#..", "s##"],
        ),
    ],
)
def test_advice_leads_to_the_map_that_was_meant(text, options, words, settled, cells):
    with pytest.raises(InputError, match=words):
        Course.from_text(text, **options)
    assert cells_of(Course.from_text(text, **settled)) == cells


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("S\xa0.\xa0F\n#\xa0#\xa0#", "if it only separates cells"),
        ("S:.:F\n#:#:#", "if it only separates cells"),
        ("S,.,F\n#####\n#####", "if it only separates cells"),
        (",0,1,2\n0,S,.,F\n1,#,#,#", "line 1 seems to number the columns"),
        ("x,y\n1,2\n3,4", "--format points"),
        ("1 -1\n1 -3\n2 -5", "--format points"),
        ("<track><wall/></track>", "is XML, but not SVG"),
        ("a -> b\nc -> d", "is not a course file, a grid or a picture"),
        ("Drive from A -> B, and stop\nthere", "is not a course file, a grid or a picture"),
        ("[['#', 'S'], ['.', 'F']]", "not valid JSON"),
        ("[[null, 1], [2, 3]]", "row 1: expected a character or a number"),
        ('My map\n["S.F"]', "not valid JSON"),
        ("1 4\nS..F", "under WIDTH HEIGHT"),
    ],
)
def test_a_refusal_names_no_false_format_and_offers_no_false_legend(text, words):
    with pytest.raises(InputError, match=words) as caught:
        Course.from_text(text)
    assert not any(wrong in str(caught.value) for wrong in ("ZHAW", "JHU", "TOML", "--legend"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"format": "tpyed"}, "did you mean 'typed'"),
        ({"legend": {1: "checkpoint"}}, "there is no such cell"),
        ({"legend": {1: "wall", "1.0": "road"}}, "two meanings"),
        ({"cell": 20}, "--cell is for a drawing"),
        ({"cell": 0}, "more than 0 pixels"),
        ({"cell": float("nan")}, "expected up to"),
        ({"cell": 20, "origin": "3,4"}, "expected X,Y"),
        ({"lap": True}, "needs --cell"),
        ({"cell": 20, "direction": "clockwise"}, "needs --lap"),
    ],
)
def test_a_hint_that_cannot_apply_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        Course.from_text("S.F", **options)
