"""Checking a proof of `unreachable`: invariants, or a closed set of states."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vectorrally._engines.unreachability.free_space import Confinement, Terrain, goals_of
from vectorrally._engines.unreachability.half_planes import Budget
from vectorrally._engines.unreachability.proof import MAX_WORK, invariant_of
from vectorrally._engines.unreachability.rooms import Plan
from vectorrally._errors import InputError
from vectorrally._failures import GaveUpError
from vectorrally._fields import at, choice, items, table, whole
from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import MAX_COORDINATE, read_point
from vectorrally._game.rules.course import MAX_SHAPES, Course
from vectorrally._game.rules.reach import top_speed
from vectorrally._game.rules.referee import Progress, Referee
from vectorrally._proofs.check import folder

CarState = tuple[int, ...]  # x, y, vx, vy, collected, laps


def check_invariants(file: Path, course: Course) -> None:
    """Raises InputError unless every start is in a room that is closed, and holds no goal."""
    entries = table(folder.read_json(file), ("format", "invariants"))
    budget, waiting = Budget(2 * MAX_WORK), set(course.start)
    plans: dict[object, Plan] = {}
    for index, entry in enumerate(items(entries.get("invariants"), MAX_SHAPES)):
        with at(f"invariants[{index}]"):
            stored = table(entry, (*Confinement._fields, "room"))
            claim = _read_confinement(stored, course, waiting)
            key = claim if claim.moves else claim[1:]  # only doom depends on the start
            try:
                plans[key] = plans.get(key) or Plan(Terrain(course, claim, budget))
                invariant = invariant_of(claim, plans[key], waiting)
            except GaveUpError as error:
                raise InputError(str(error)) from None
            if invariant is None:
                raise InputError(f"does not hold: the car is not kept from {claim.goal}")
            if folder.invariant_data(invariant)["room"] != stored.get("room"):
                raise InputError("its room is not the one that the obstacles enclose")
            waiting -= invariant.starts
    if waiting:
        raise InputError(f"no invariant holds the start {min(waiting)}")


def _read_confinement(entries: dict[str, Any], course: Course, starts: set[Point]) -> Confinement:
    with at("start"):
        if (start := read_point(entries.get("start"))) not in starts:
            raise InputError(f"{start} is not a start, or is in an earlier room")
    with at("obstacles"):
        numbers = [whole(n, 0, MAX_SHAPES) for n in items(entries.get("obstacles"), MAX_SHAPES)]
        if numbers and max(numbers) >= len(course.obstacles):
            raise InputError(f"the course has no obstacles[{max(numbers)}]")
    with at("moves"):
        moves = None if entries.get("moves") is None else whole(entries["moves"], 1, MAX_COORDINATE)
    goal = choice(entries.get("goal"), goals_of(course), "goal")
    return Confinement(start, goal, tuple(numbers), moves)


def check_states(file: Path, referee: Referee) -> None:
    """Raises InputError unless the set holds the starts, and no move wins or leads out of it."""
    course, states = referee.course, set(_read_states(file))
    for start in course.start:
        if (*start, *course.start_speed, *referee.begin(start)[0]) not in states:
            raise InputError(f"the start {start} is not among the states")
    limits, most = course.rules.sideways_limits(), course.rules.max_acceleration
    top_x, top_y = top_speed(course, 0), top_speed(course, 1)
    tried: set[CarState] = set()
    place = None
    for x, y, vx, vy, collected, laps in sorted(states):
        if place != (x, y):  # states of one place share many moves
            place, tried = (x, y), set()
        before = Progress(collected, laps)
        for new_vx in range(max(vx - most, -top_x), min(vx + most, top_x) + 1):
            room = limits[abs(new_vx - vx)]
            for new_vy in range(max(vy - room, -top_y), min(vy + room, top_y) + 1):
                if (attempt := (new_vx, new_vy, *before)) in tried:
                    continue
                tried.add(attempt)
                move = Move(x, y, new_vx, new_vy)
                if referee.wins(before, move):
                    raise InputError(f"the move from {x, y} to {move.end} wins the race")
                after, legal = referee.advance(before, move)
                if legal and (*move.end, new_vx, new_vy, *after) not in states:
                    raise InputError(f"is not closed: the move from {x, y} to {move.end} leaves it")


def _read_states(file: Path) -> Iterator[CarState]:
    for number, line in enumerate(folder.read_lines(file), start=1):
        if number > folder.MAX_STATES + 1:
            raise InputError(f"has more than the limit of {folder.MAX_STATES:,} states")
        if words := line.partition(b"#")[0].split():
            try:
                x, y, vx, vy, collected, laps = map(int, words)
            except ValueError:
                raise InputError(f"line {number:,}: expected six whole numbers") from None
            yield x, y, vx, vy, collected, laps
