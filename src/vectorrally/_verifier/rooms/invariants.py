"""Checking a proof of `unreachable` by rooms: every start is in one that holds no goal."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from vectorrally._errors import InputError
from vectorrally._failures import GaveUpError
from vectorrally._fields import at, choice, items, table, whole
from vectorrally._game.geometry.partition import convex_parts
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.geometry.shapes import MAX_COORDINATE, MAX_SHAPES, read_point
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.layout import Split
from vectorrally._game.rules.referee import Referee
from vectorrally._verifier import folder
from vectorrally._verifier.rooms.half_planes import MAX_WORK, Budget, Patch
from vectorrally._verifier.rooms.plan import Plan
from vectorrally._verifier.rooms.terrain import Terrain, goals_of


class Confinement(NamedTuple):
    """The claim that these obstacles keep a car from this start away from the goal.

    With `moves`, it claims that the car neither gets there in so many moves, nor survives them.
    """

    start: Point
    goal: str
    obstacles: tuple[int, ...]
    moves: int | None = None

    def plan(self, course: Course, budget: Budget, split: Split = convex_parts) -> Plan:
        obstacles = [course.obstacles[index] for index in self.obstacles]
        doom = (self.start, self.moves) if self.moves else None
        return Plan(Terrain(course, self.goal, obstacles, budget, doom, split))


class Invariant(NamedTuple):
    """A confinement that holds, with its room."""

    claim: Confinement
    terrain: Terrain
    trapezoids: list[tuple[int, Patch]]  # each with its lap sum
    starts: set[Point]  # those from which the race is lost

    def to_data(self) -> dict[str, Any]:
        room = [
            {"laps": laps, "sides": [list(side.in_whole_units()) for side in patch]}
            for laps, patch in self.trapezoids
        ]
        return {**self.claim._asdict(), "room": room}


def invariant_of(claim: Confinement, plan: Plan, starts: Iterable[Point]) -> Invariant | None:
    """None if the claim's room holds its goal. `starts` are others that may share the room."""
    room = plan.room(claim.start)
    if room is None:
        return None
    held = {claim.start}
    for start in starts if claim.moves is None else ():
        plan.terrain.budget.spend(4)
        if (plan.place_of(start), 0) in room:
            held.add(start)
    return Invariant(claim, plan.terrain, plan.trapezoids(room), held)


def check_invariants(file: Path, referee: Referee, say: folder.Say) -> None:
    """Raises InputError unless every start is in a room that is closed, and holds no goal."""
    entries = table(folder.read_json(file), ("format", "invariants"))
    course = referee.course
    budget, waiting = Budget(2 * MAX_WORK), set(course.start)
    plans: dict[object, Plan] = {}
    for index, entry in enumerate(items(entries.get("invariants"), MAX_SHAPES)):
        say(f"{file.name}: room {index + 1}")
        with at(f"invariants[{index}]"):
            stored = table(entry, (*Confinement._fields, "room"))
            claim = _read_confinement(stored, course, waiting)
            key = claim if claim.moves else claim[1:]  # only doom depends on the start
            try:
                plans[key] = plans.get(key) or claim.plan(course, budget, referee.layout.split)
                invariant = invariant_of(claim, plans[key], waiting)
            except GaveUpError as error:
                raise InputError(str(error)) from None
            if invariant is None:
                raise InputError(f"does not hold: the car is not kept from {claim.goal}")
            if invariant.to_data()["room"] != stored.get("room"):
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
