"""An invariant: a confinement that holds, with its room. Every start must be in one."""

from collections.abc import Iterable
from typing import NamedTuple

from vectorrally._engines.unreachability.free_space import Confinement, Terrain
from vectorrally._engines.unreachability.half_planes import Patch
from vectorrally._engines.unreachability.rooms import Plan
from vectorrally._game.geometry.polygons import Point

MAX_WORK = 50_000_000  # the most that finding or checking a proof may spend of a `Budget`


class Invariant(NamedTuple):
    claim: Confinement
    terrain: Terrain
    trapezoids: list[tuple[int, Patch]]  # each with its lap sum
    starts: set[Point]  # those from which the race is lost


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
