"""One complete formula as a file, satisfiable exactly when so many moves or fewer suffice."""

import json
from importlib import import_module

from vectorrally._engines.encodings.table import ENCODINGS, exported_to
from vectorrally._errors import InputError, unknown
from vectorrally._fields import at, choice, whole
from vectorrally._game.rules.course import Course

FORMAT = 1
KINDS = ("smt2", "dimacs")  # each is written by the function `write` in the module of its name


def formula_text(
    course: Course, moves: int, to: str, encoding: str | None = None, status: str | None = None
) -> str:
    """The same text every time. `status` records a known answer: sat, unsat or unknown."""
    to = choice(to, KINDS, "kind of file")
    with at("moves"):
        moves = whole(moves, 0, 10**9)
    status = choice(status or "unknown", ("sat", "unsat", "unknown"), "status")
    encoding = encoding or exported_to(to)[0]
    if encoding not in ENCODINGS:
        raise unknown("encoding", encoding, ENCODINGS)
    if encoding not in exported_to(to):
        raise InputError(
            f"the encoding {encoding} cannot be exported to {to}; use {', '.join(exported_to(to))}"
        )
    # As JSON, a course's name is one line of ASCII, and so cannot leave its comment.
    header = [
        f"vectorrally export, format = {FORMAT}",
        f"course = {json.dumps(course.name)}, hash = {course.hash}",
        f"rules: {course.rules}",
        f"encoding = {encoding}, moves = {moves}",
        f"Satisfiable exactly when {moves} moves or fewer suffice.",
        "After t moves the car is at (x@t, y@t). Move t has the speed (vx@t, vy@t).",
        "A shorter race is padded by standing still."
        if course.start_speed == (0, 0)
        else "The race ends at the first t where run.done@t is true; later values mean nothing.",
    ]
    text: str = import_module(f"{__name__}.{to}").write(
        course, moves, ENCODINGS[encoding], header, status
    )
    return text
