"""`cuts`: only the linear motion is unrolled, and all geometry is learned as boxes of moves.

This is lazy clause generation over linear integer arithmetic: the products that a collision test
needs never reach the solver. The motion allows every real race, so *unsat* is a proof.
"""

from collections.abc import Iterator

from pysmt.shortcuts import LE, And, Implies, Int

from vectorrally._core.system import Term, TransitionSystem
from vectorrally._engines.encodings.base import Encoding, SymbolicMove
from vectorrally._game.rules.reach import top_speed

_MOST_RUNGS = 400


class Cuts(Encoding):
    name = "cuts"

    def _motion(self, system: TransitionSystem, move: SymbolicMove) -> Iterator[Term]:
        yield from super()._motion(system, move)
        changes = sorted(set(self.course.rules.sideways_limits()))
        if len(changes) > 1:
            for axis in (0, 1):
                yield from self._ladder(system, axis, changes)

    def _ladder(self, system: TransitionSystem, axis: int, changes: list[int]) -> Iterator[Term]:
        """What each limit on the acceleration means for each bound on the speed.

        It all follows from the motion. But where the axes share one limit, a solver is many times
        faster if it can reason on speeds by clauses, and not by the simplex method.
        """
        top, name = top_speed(self.course, axis), "xy"[axis]
        if 2 * top * len(changes) > _MOST_RUNGS:
            return
        old, acceleration = system.states[f"v{name}"], system.inputs[f"a{name}"]
        new = system.next(old)
        for change in changes:
            rungs = And(
                Implies(LE(one, Int(speed)), LE(other, Int(speed + change)))
                for speed in range(-top, top - change)
                for one, other in ((old, new), (new, old))
            )
            yield Implies(self._within(acceleration, (-change, change)), rungs)
