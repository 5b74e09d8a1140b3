"""One complete formula as a file, satisfiable exactly when so many moves or fewer suffice."""

import json
import sys
from contextlib import redirect_stdout
from importlib import import_module

from vectorrally._engines.encodings.protocol import can_wait
from vectorrally._engines.encodings.slips import slips_named
from vectorrally._engines.encodings.table import ENCODINGS, EncodingRow, exported_to
from vectorrally._errors import InputError
from vectorrally._fields import at, choice, whole
from vectorrally._game.rules.course import Course, rules_text
from vectorrally._solve.own import EncodingLike, row_of

FORMAT = 1
KINDS = ("smt2", "dimacs")  # each is written by the function `write` in the module of its name


def formula_text(
    course: Course,
    moves: int,
    to: str,
    encoding: EncodingLike | None = None,
    status: str | None = None,
) -> str:
    """The same text every time. `status` records a known answer: sat, unsat or unknown."""
    to = choice(to, KINDS, "kind of file")
    with at("moves"):
        moves = whole(moves, 0, 10**9)
    status = choice(status or "unknown", ("sat", "unsat", "unknown"), "status")
    row = _row(course, encoding or exported_to(to)[0], to)
    trust = "." if row.name in ENCODINGS else ", if this encoding is right. It is a user's own."
    # As JSON, a course's name is one line of ASCII, and so cannot leave its comment.
    header = [
        f"vectorrally export, format = {FORMAT}",
        f"course = {json.dumps(course.name)}, hash = {course.hash}",
        f"rules: {rules_text(course)}",
        f"encoding = {json.dumps(row.name)[1:-1]}, moves = {moves}",
        f"Satisfiable exactly when {moves} moves or fewer suffice{trust}",
        "After t moves the car is at (x@t, y@t). Move t has the speed (vx@t, vy@t).",
        "A shorter race is padded by standing still."
        if can_wait(course)
        else "The race ends at the first t where run.done@t is true; later values mean nothing.",
    ]
    kind, writer = row.load(), import_module(f"{__name__}.{to}")
    # What a user's class prints must not end up in a formula that goes to standard output.
    with redirect_stdout(sys.stderr), slips_named(kind):
        text: str = writer.write(kind, course, moves, header, status)
    return text


def _row(course: Course, encoding: EncodingLike, to: str) -> EncodingRow:
    """The encoding's row, if it can be written to this kind of file."""
    row = row_of(course, encoding)
    if row.cautions:  # no replay stands behind a file
        raise InputError("; ".join(row.cautions))
    if to not in row.exports:
        advice = f"it is {row.logic}, so export it to {' or '.join(row.exports)}"
        if row.name in ENCODINGS:
            advice = f"use {', '.join(exported_to(to))}"
        raise InputError(f"the encoding {row.name} cannot be exported to {to}; {advice}")
    return row
