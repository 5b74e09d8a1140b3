"""`verify`: checking a certificate with no solver, and trusting nothing in its folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from os.path import isdir
from pathlib import Path as FilePath
from typing import Any

from vectorrally._errors import InputError, brief
from vectorrally._fields import at, choice, format_version, items, table, whole
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import MAX_COORDINATE
from vectorrally._game.public import Course
from vectorrally._game.rules.course import KEYS
from vectorrally._game.rules.referee import Referee
from vectorrally._game.rules.replay import Path, fault_of
from vectorrally._proofs.check import folder
from vectorrally._proofs.check.bound import check_bound
from vectorrally._proofs.check.unreachable import check_invariants, check_states

_REQUIRED = ("format", "course", "course_digest", "status", "moves", "lower_bound", "path")
_STATUSES = ("optimal", "feasible", "unknown", "unreachable")


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Either `theorem`, what the certificate proves, or `reason`, why it is rejected.

    The other attributes are as in a result, and are None unless it is accepted.
    """

    accepted: bool
    theorem: str | None = None
    reason: str | None = None
    status: str | None = None
    moves: int | None = None
    lower_bound: int | None = None
    path: Path | None = None
    course: Course | None = None

    def __bool__(self) -> bool:
        return self.accepted

    def __str__(self) -> str:
        sentence = f"Accepted: {self.theorem}" if self.accepted else f"Rejected: {self.reason}"
        return sentence if sentence.endswith("?") else f"{sentence}."


def verify(directory: str | PathLike[str], course: Course | None = None) -> Verdict:
    """Check the certificate in a folder. With `course`, its claim must be about that course."""
    if course is not None and not isinstance(course, Course):
        raise InputError("verify takes a Course; get one from vectorrally.load")
    if not isdir(directory):
        raise InputError(f"{directory}: no such folder; a certificate is one, with a claim.json")
    try:
        return _accept(FilePath(directory), course)
    except InputError as error:
        return Verdict(accepted=False, reason=str(error))


def _accept(directory: FilePath, wanted: Course | None) -> Verdict:
    with at(folder.CLAIM):
        claim = _read_claim(directory / folder.CLAIM)
        with at("course"):
            course = Course(**table(claim["course"], KEYS))
        if wanted is not None and (differences := _differences(course, wanted)):
            raise InputError(f"the claim is about another course or other rules: {differences}")
        referee = Referee.of(course)
        status = choice(claim["status"], _STATUSES, "status")
        path = _replayed_path(claim, referee) if status in ("optimal", "feasible") else None
        bound = _claimed_bound(claim, status, path)
        if bound != 0 and referee.winning_starts():
            raise InputError("the car has finished before it moves")

    if bound is None and (directory / folder.STATES).exists():
        with at(folder.STATES):
            check_states(directory / folder.STATES, referee)
    elif bound is None:
        with at(folder.INVARIANTS):
            check_invariants(directory / folder.INVARIANTS, course)
    elif bound > 1:
        check_bound(directory, referee, bound - 1)
    # This comes last, so that an edit which breaks the proof is named by what it breaks.
    if claim["course_digest"] != folder.digest(claim["course"]):
        raise InputError(f"{folder.CLAIM}: its course or rules were changed after it was written")

    moves = len(path) - 1 if path else None
    return Verdict(
        accepted=True,
        theorem=_theorem(course, moves, bound),
        status=status,
        moves=moves,
        lower_bound=bound,
        path=path,
        course=course,
    )


def _read_claim(file: FilePath) -> dict[str, Any]:
    data = folder.read_json(file)
    if isinstance(data, Mapping) and "format" in data:  # a newer one may have other keys
        with at("format"):
            format_version(data["format"], folder.FORMAT)
    claim = table(data, (*_REQUIRED, "written_by"))
    if missing := [key for key in _REQUIRED if key not in claim]:
        raise InputError(f"the key {missing[0]!r} is missing")
    return claim


def _replayed_path(claim: Mapping[str, Any], referee: Referee) -> Path:
    with at("path"):
        path = tuple(map(_read_position, items(claim["path"], folder.MAX_MOVES + 1)))
        if fault := fault_of(referee, path):
            raise InputError(f"is illegal: {fault}")
    return path


def _read_position(value: Any) -> Point:
    """A move through a `cross` finish can end beyond the limit on a course's coordinates."""
    pair = [whole(n, -4 * MAX_COORDINATE, 4 * MAX_COORDINATE) for n in items(value, 2)]
    if len(pair) != 2:
        raise InputError(f"expected [x, y], found {brief(value)}")
    return pair[0], pair[1]


def _claimed_bound(claim: Mapping[str, Any], status: str, path: Path | None) -> int | None:
    """The lower bound that is to be proved, if the claim agrees with itself."""
    if path is None and (claim["moves"], claim["path"]) != (None, None):
        raise InputError(f"a claim of '{status}' has no moves and no path")
    if path and claim["moves"] != len(path) - 1:
        raise InputError(f"it claims {brief(claim['moves'])} moves, but has {len(path) - 1}")
    with at("lower_bound"):
        if status == "unreachable":
            if claim["lower_bound"] is not None:
                raise InputError("a claim of 'unreachable' has none")
            return None
        bound = whole(claim["lower_bound"], 0, len(path) - 1 if path else folder.MAX_MOVES)
    if path and status == "optimal" and bound != len(path) - 1:
        raise InputError(f"{len(path) - 1} moves are called optimal, but the bound is only {bound}")
    return bound


def _differences(claimed: Course, wanted: Course) -> str:
    ours, theirs = ({**vars(c.rules), "start_speed": c.start_speed} for c in (claimed, wanted))
    found = [f"it has {k} = {v}, not {theirs[k]}" for k, v in ours.items() if v != theirs[k]]
    for key in ("bounds", "start", "finish", "obstacles", "checkpoints", "lap"):
        # Only checkpoints have an order that matters.
        one, other = (getattr(course, key) for course in (claimed, wanted))
        unordered = key in ("start", "finish", "obstacles")
        if set(one) != set(other) if unordered else one != other:
            found.append(f"the key {key!r} differs")
    return "; ".join(found)


def _theorem(course: Course, moves: int | None, bound: int | None) -> str:
    def count(n: int) -> str:
        return f"{n} move{'s' * (n != 1)}"

    if bound is None:
        finding = "no path finishes, in any number of moves"
    elif moves == bound:
        finding = f"the shortest path has exactly {count(bound)}"
    else:
        finding = f"no path finishes in fewer than {count(bound)}"
        finding += "" if moves is None else f", and one does in {moves}"
    extras = [f"laps = {course.lap.count}"] if course.lap else []
    extras += [f"start_speed = {course.start_speed}"] if any(course.start_speed) else []
    rules = ", ".join([str(course.rules), *extras])
    return f"on the course {course.name!r} (hash {course.hash[:12]}), under {rules}, {finding}"
