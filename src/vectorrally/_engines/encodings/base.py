"""The car as a transition system. An encoding adds what it knows of the geometry."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from pysmt.fnode import FNode
from pysmt.shortcuts import LE, And, Equals, Iff, Implies, Int, Not, Or
from pysmt.typing import BOOL, INT

from vectorrally._core.system import Sort, Term, TransitionSystem, fresh_symbols
from vectorrally._engines.cegar.facts import LEGAL, Facts
from vectorrally._engines.cegar.progress import WON, ProgressLogic
from vectorrally._engines.encodings.linear import Linear
from vectorrally._engines.encodings.symbolic import Theory, term_of
from vectorrally._errors import InputError, brief
from vectorrally._game.geometry.moves import Move, Span
from vectorrally._game.rules.constraints import allows
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of, top_speed
from vectorrally._game.rules.referee import Referee


class SymbolicMove(NamedTuple):
    """One move as pysmt terms: from (x, y), at the new speed (vx, vy), to (end_x, end_y)."""

    x: Term
    y: Term
    vx: Term
    vy: Term
    end_x: Term
    end_y: Term


class Encoding:
    """Motion, bounds, checkpoints and laps. Facts that a subclass leaves open are learned as cuts.

    A subclass raises InputError from its constructor for a course that it cannot express. Its
    `name` is that of the class, unless it sets one.
    """

    name: ClassVar[str] = "Encoding"

    def __init_subclass__(cls) -> None:
        cls.name = vars(cls).get("name", cls.__name__)

    def __init__(self, course: Course) -> None:
        self.course = course

    def avoids_obstacles(self, move: SymbolicMove) -> Term | None:
        """The condition that a move is clear of all obstacles; None leaves it to cuts."""
        return None

    def _define(self, fact: str, move: SymbolicMove) -> Term | None:
        """The meaning of a fact, by its name in `facts.py`; None leaves it to cuts."""
        if fact != LEGAL or (clear := self.avoids_obstacles(move)) is None:
            return None
        if not isinstance(clear, FNode) or not clear.get_type().is_bool_type():
            raise InputError(
                f"{self.name}.avoids_obstacles must give a Boolean pysmt term, not {brief(clear)}; "
                "write Equals(a, b) for ==, and And, Or and Not for and, or and not"
            )
        return And(self._in_bounds(move.end_x, move.end_y), clear)

    def _theory(self) -> Theory:
        """How this encoding writes a condition that is stated with Python's operators."""
        return Linear()

    def _numbers(self, theory: Theory, move: SymbolicMove) -> Move:
        """The move in a theory's numbers. `_motion` keeps it within the ranges given here."""
        course = self.course
        x, y = (theory.atom(term, bounds_of(course, axis)) for axis, term in enumerate(move[:2]))
        tops = (top_speed(course, axis) for axis in (0, 1))
        vx, vy = (theory.atom(term, (-top, top)) for term, top in zip(move[2:4], tops, strict=True))
        theory.alias(x + vx, move.end_x)
        theory.alias(y + vy, move.end_y)
        return Move(x, y, vx, vy)

    def _sort(self) -> Sort:
        return INT

    def _number(self, value: int) -> Term:
        return Int(value)

    def _at_most(self, a: Term, b: Term) -> Term:
        return LE(a, b)

    def system(self, constraints: Sequence[str] = ()) -> TransitionSystem:
        """The transition system, whose goal is to have won by moves that meet the constraints."""
        # A short race is padded by standing on its start, which a constraint may forbid.
        can_wait = self.course.start_speed == (0, 0) and all(
            allows(constraints, Move(*start, 0, 0), 0, 0) for start in self.course.start
        )
        with fresh_symbols():
            system = TransitionSystem(can_wait=can_wait)
            x, y, vx, vy = (system.state(name, self._sort()) for name in ("x", "y", "vx", "vy"))
            move = SymbolicMove(x, y, *map(system.next, (vx, vy, x, y)))
            system.step(*self._motion(system, move))
            self._add_progress(system, move)
            if constraints:
                system.step(*self._constrain(system, move, constraints))
            return system

    def _constrain(
        self, system: TransitionSystem, move: SymbolicMove, constraints: Sequence[str]
    ) -> list[Term]:
        theory, most = self._theory(), self.course.rules.max_acceleration
        numbers = self._numbers(theory, move)
        ax, ay = (theory.atom(system.inputs[name], (-most, most)) for name in ("ax", "ay"))
        return [term_of(allows([text], numbers, ax, ay)) for text in constraints]

    def _motion(self, system: TransitionSystem, move: SymbolicMove) -> Iterator[Term]:
        ax, ay = (system.input(name, self._sort()) for name in ("ax", "ay"))
        yield from self._acceleration(ax, ay)
        yield Equals(move.vx, system.states["vx"] + ax)
        yield Equals(move.vy, system.states["vy"] + ay)
        yield Equals(move.end_x, move.x + move.vx)
        yield Equals(move.end_y, move.y + move.vy)
        for axis, speed in enumerate((move.vx, move.vy)):
            top = top_speed(self.course, axis)
            yield self._within(speed, (-top, top))
        if self.course.rules.finish == "cross":  # the last move may end out of bounds
            yield self._in_bounds(move.x, move.y)
        else:
            yield self._in_bounds(move.end_x, move.end_y)

    def _acceleration(self, ax: Term, ay: Term) -> Iterator[Term]:
        """A union of rectangles; the usual rule has just one."""
        limits = self.course.rules.sideways_limits()
        widest = {sideways: along for along, sideways in enumerate(limits)}
        if len(widest) > 1:
            yield And(self._within(a, (-limits[0], limits[0])) for a in (ax, ay))
        yield Or(
            And(self._within(ax, (-along, along)), self._within(ay, (-sideways, sideways)))
            for sideways, along in widest.items()
        )

    def _add_progress(self, system: TransitionSystem, move: SymbolicMove) -> None:
        facts = Facts(Referee.of(self.course))
        logic = ProgressLogic(facts)
        flags = {name: system.state(name, BOOL) for name in logic.names}

        def literal(text: str) -> Term:
            flag = flags[text.strip("-'")]
            flag = system.next(flag) if text.endswith("'") else flag
            return Not(flag) if text.startswith("-") else flag

        def are(names: tuple[str, str], values: tuple[int, int]) -> list[Term]:
            pairs = zip(names, values, strict=True)
            return [Equals(system.states[name], self._number(value)) for name, value in pairs]

        system.start(
            Or(
                And(*are(("x", "y"), start), *map(literal, logic.at_start(start)))
                for start in self.course.start
            ),
            *are(("vx", "vy"), self.course.start_speed),
        )
        system.step(*(Or(map(literal, clause)) for clause in logic.step()))
        for fact in facts.names:
            if (meaning := self._define(fact, move)) is not None:
                # Where a cut corrects a lax guard, the move must stay open as a winning last one.
                lax = fact == LEGAL and facts.referee.may_overshoot
                system.step((Implies if lax else Iff)(system.next(flags[fact]), meaning))
        system.reach(flags[WON])

    def _within(self, term: Term, span: Span) -> Term:
        low, high = map(self._number, span)
        return And(self._at_most(low, term), self._at_most(term, high))

    def _in_bounds(self, x: Term, y: Term) -> Term:
        course = self.course
        return And(self._within(x, bounds_of(course, 0)), self._within(y, bounds_of(course, 1)))
