"""`order`: the car in CNF, with one literal "value ≤ n" for each position and speed.

This is the order encoding of Tamura et al. (2009). A box of moves is then one clause, so the cuts
are those of the integer encodings. Each ladder spans every value that a real race can have, so
*unsat* is a proof. Clauses are built as NumPy arrays, a step or a table of cuts at a time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vectorrally._core.backends import SatSolver
from vectorrally._core.cuts import Cut, Range, timed
from vectorrally._core.refinement import State, Windows
from vectorrally._engines.cegar.facts import BOX_VARIABLES, Facts
from vectorrally._engines.cegar.progress import WON, ProgressLogic
from vectorrally._engines.encodings.cnf import CnfEncoding
from vectorrally._failures import GaveUpError
from vectorrally._game.geometry.moves import FAR, Span, is_empty, overlap
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import Reach, bounds_of, top_speed
from vectorrally._game.rules.referee import Referee

MAX_CLAUSES = 100_000_000
_BOUNDS_PER_SOLVER = 4
TRUE = 1  # a variable that is asserted, so that every literal exists
Literals = NDArray[np.int64]
_AXES = (("x", "vx"), ("y", "vy"))


class Ladder(NamedTuple):
    """An integer from `low` to `high`. The variable `first + i` says that it is ≤ low + i."""

    low: int
    high: int
    first: int

    def at_most(self, n: ArrayLike) -> Literals:
        n = np.asarray(n)
        return np.where(
            n < self.low, -TRUE, np.where(n >= self.high, TRUE, n - self.low + self.first)
        )

    def at_least(self, n: ArrayLike) -> Literals:
        return -self.at_most(np.asarray(n) - 1)

    def values(self) -> Literals:
        return np.arange(self.low, self.high + 1)

    def read(self, truth: NDArray[np.bool_]) -> int:
        return self.high - int(truth[self.first : self.first + self.high - self.low].sum())


class Frame(NamedTuple):
    numbers: dict[str, Ladder]
    flags: dict[str, int]
    done: int  # the race has been won by now
    over: int  # the literal that lifts the next step's clauses


class Order(CnfEncoding):
    """Ladders span only the windows of a horizon, so a solver lasts until k passes that.

    With `fresh` the horizon is k itself.
    """

    def __init__(
        self,
        course: Course,
        new_solver: Callable[[], SatSolver],
        *,
        fresh: bool = False,
        windows: Callable[[int], Windows] = lambda k: (),
    ) -> None:
        super().__init__(course, new_solver, fresh=fresh, windows=windows)
        self.can_wait = course.start_speed == (0, 0)
        self.logic = ProgressLogic(Facts(Referee.of(course)))
        self.reach = [Reach(course, axis) for axis in (0, 1)]
        self.cuts = _CutTable([], self.logic.names)
        self.moments: list[Frame] = []
        self.ranges: list[dict[str, Span]] = []  # the windows of the horizon
        self.bound, self.horizon, self.query = -1, FAR, TRUE

    def add_cuts(self, cuts: Sequence[Cut]) -> None:
        with self.effort.timing("encode_seconds"):
            table = _CutTable(cuts, self.logic.names)
            self.cuts.extend(table)
            for before, after in zip(self.moments, self.moments[1:], strict=False):
                self._add(before.over, *table.columns(before, after))

    def candidate(self, k: int) -> Sequence[State] | None:
        if k != self.bound:
            with self.effort.timing("encode_seconds"):
                self._prepare(k)
        with self.effort.timing("solve_seconds"):
            model = self.solver.check([] if self.fresh else [self.query])
        return None if model is None else self._states(model)

    def clauses_per_move(self) -> int:
        spans = [(bounds_of(self.course, axis), top_speed(self.course, axis)) for axis in (0, 1)]
        return sum(2 * (high - low + 3) * (2 * top + 3) for (low, high), top in spans)

    def legend(self) -> list[str]:
        lines = ["Each number is the value after `=`, less one for each true variable after `-`."]
        for time, moment in enumerate(self.moments):
            for name in ("x", "y", "vx", "vy"):
                low, high, first = moment.numbers[name]
                ladder = " ".join(map(str, range(first, first + high - low)))
                lines.append(f"{name}@{time} = {high} - {ladder}".removesuffix(" - "))
            lines.append(f"run.done@{time} = {moment.done}")
        return lines

    def literal_names(self) -> Iterator[tuple[int, str]]:
        for time, moment in enumerate(self.moments):
            for name, (low, high, first) in moment.numbers.items():
                for variable, value in enumerate(range(low, high), start=first):
                    yield variable, f"{name}@{time} ≤ {value}"
                    yield -variable, f"{name}@{time} > {value}"
            for name, variable in {**moment.flags, "done": moment.done}.items():
                yield variable, f"{name}@{time}"
                yield -variable, f"¬{name}@{time}"

    def first_variables(self) -> list[int]:
        return [moment.numbers["x"].first for moment in self.moments[1:]]

    def _prepare(self, k: int) -> None:
        windows = self.windows(k)
        # Steps beyond k would forbid a run that ends in a dead end, so going back starts afresh.
        if self.fresh or not 0 < len(self.moments) <= k + 1 or k > self.horizon:
            self._begin()
        if windows is not None and len(self.moments) == 1 and self.can_wait:
            self.horizon = k if self.fresh else k + _BOUNDS_PER_SOLVER - 1
            self.ranges = _spans(self.windows(self.horizon))
            self.horizon = self.horizon if self.ranges else FAR
        while windows is not None and (time := len(self.moments)) <= k:
            self._extend(self.ranges[time] if self.ranges else {})
        self.bound, self.query = k, TRUE if self.fresh else self._variables(1)
        self._add(-self.query, -TRUE if windows is None else self.moments[k].done)
        for moment, window in zip(self.moments, _spans(windows), strict=False):
            for name, span in window.items():
                self._confine(moment.numbers[name], span, -self.query, moment.over)

    def _begin(self) -> None:
        self.solver, self.moments, self.horizon = self.new_solver(), [], FAR
        self.effort.variables, self.effort.clauses = TRUE, 1
        self.solver.add([[TRUE]])
        moment = self._moment({}, -TRUE)
        first = self._variables(len(self.course.start))
        self._add(*range(first, first + len(self.course.start)))
        for chosen, start in enumerate(self.course.start, start=first):
            for name, value in zip("xy", start, strict=True):
                self._confine(moment.numbers[name], (value, value), -chosen)
            for literal in self._literals(self.logic.at_start(start), moment, moment):
                self._add(-chosen, literal)

    def _extend(self, window: dict[str, Span]) -> None:
        before = self.moments[-1]
        after = self._moment(window, before.over)
        for axis, (position, speed) in enumerate(_AXES):
            self._confine(before.numbers[position], bounds_of(self.course, axis), before.over)
            self._move(
                axis,
                before.numbers[position],
                after.numbers[speed],
                after.numbers[position],
                before.over,
            )
        self._accelerate(before, after)
        for clause in self.logic.step():
            self._add(before.over, *self._literals(clause, before, after))
        self._add(before.over, *self.cuts.columns(before, after))

    def _moment(self, window: dict[str, Span], over_before: int) -> Frame:
        numbers = {}
        for names, reach in zip(_AXES, self.reach, strict=True):
            for name, span in zip(names, reach.after(len(self.moments)), strict=True):
                low, high = overlap(span, window.get(name, span))
                if is_empty((low, high)):  # no car gets this far
                    self._add(over_before)
                    high = low
                self._refuse_past_limit(high - low)
                ladder = numbers[name] = Ladder(low, high, self._variables(high - low))
                self._add(-ladder.at_most(ladder.values() - 1), ladder.at_most(ladder.values()))
        flags = {name: self._variables(1) for name in self.logic.names}
        done = self._variables(1)
        self._add(-done, over_before, flags[WON])
        self.moments.append(Frame(numbers, flags, done, -TRUE if self.can_wait else done))
        return self.moments[-1]

    def _move(self, axis: int, start: Ladder, speed: Ladder, end: Ladder, over: int) -> None:
        """end = start + speed, as two implications between bounds for each pair of values."""
        low, high = overlap(start[:2], bounds_of(self.course, axis))
        self._refuse_past_limit(2 * (high - low + 1) * (speed.high - speed.low + 1))
        p, v = np.arange(low, high + 1)[:, None], speed.values()
        self._add(over, -start.at_most(p), -speed.at_most(v), end.at_most(p + v))
        self._add(over, -start.at_least(p), -speed.at_least(v), end.at_least(p + v))

    def _accelerate(self, before: Frame, after: Frame) -> None:
        limits = self.course.rules.sideways_limits()

        def exceeds(speed: str, limit: int) -> int:
            """A literal that is true if the speed changes by more than the limit."""
            flag = -TRUE if limit == len(limits) - 1 else self._variables(1)
            old, new = before.numbers[speed], after.numbers[speed]
            v = old.values()
            self._add(before.over, flag, -old.at_most(v), new.at_most(v + limit))
            self._add(before.over, flag, -old.at_least(v), new.at_least(v - limit))
            return flag

        exceeds("vx", len(limits) - 1)
        exceeds("vy", len(limits) - 1)
        for ax in range(1, len(limits)):
            if limits[ax] < limits[ax - 1]:
                self._add(-exceeds("vx", ax - 1), -exceeds("vy", limits[ax]))

    def _confine(self, ladder: Ladder, span: Span, *unless: int) -> None:
        self._add(*unless, np.array([ladder.at_least(span[0]), ladder.at_most(span[1])]))

    def _literals(self, texts: Iterable[str], before: Frame, after: Frame) -> list[int]:
        return [
            (-1 if text[0] == "-" else 1)
            * (after if text[-1] == "'" else before).flags[text.strip("-'")]
            for text in texts
        ]

    def _variables(self, count: int) -> int:
        self.effort.variables += count
        return self.effort.variables - count + 1

    def _add(self, *columns: ArrayLike) -> None:
        """One clause for each element of the broadcast columns, less those that are satisfied."""
        kept = [column for column in columns if np.any(np.not_equal(column, -TRUE))] or columns[-1:]
        shape = np.broadcast_shapes(*map(np.shape, columns))
        clauses = np.stack([np.broadcast_to(column, shape).ravel() for column in kept])
        clauses = clauses[:, (clauses != TRUE).all(axis=0)]
        self.effort.clauses += clauses.shape[1]
        self.solver.add(zip(*clauses.tolist(), strict=True))

    def _refuse_past_limit(self, clauses: int) -> None:
        if self.effort.clauses + clauses > MAX_CLAUSES:
            raise GaveUpError(f"the order encoding would need over {MAX_CLAUSES:,} clauses")

    def _states(self, model: Sequence[int]) -> list[State]:
        literals = np.asarray(model, dtype=np.int64)
        truth = np.zeros(self.effort.variables + 1, dtype=bool)
        truth[literals[(literals > 0) & (literals < len(truth))]] = True
        states: list[State] = []
        for moment in self.moments:
            numbers = {name: ladder.read(truth) for name, ladder in moment.numbers.items()}
            states.append(numbers | {name: bool(truth[n]) for name, n in moment.flags.items()})
            if not self.can_wait and truth[moment.done]:
                break
        return states


def _spans(windows: Windows) -> list[dict[str, Span]]:
    return [{span.name: _limits(span) for span in window} for window in windows or ()]


def _limits(span: Range) -> Span:
    return -FAR if span.low is None else span.low, FAR if span.high is None else span.high


class _CutTable:
    """Cuts as arrays: a row each, with the limits of the six box variables and the fact."""

    def __init__(self, cuts: Sequence[Cut], flags: Sequence[str]) -> None:
        self.limits = np.tile(np.array([-FAR, FAR]), (len(cuts), len(BOX_VARIABLES), 1))
        for row, cut in zip(self.limits, cuts, strict=True):
            for span in cut.box:
                row[BOX_VARIABLES.index(span.name)] = _limits(span)
        self.facts = np.array([flags.index(cut.fact) for cut in cuts], dtype=np.int64)
        self.signs = np.array([1 if cut.value else -1 for cut in cuts], dtype=np.int64)

    def extend(self, other: "_CutTable") -> None:
        self.limits = np.concatenate([self.limits, other.limits])
        self.facts = np.concatenate([self.facts, other.facts])
        self.signs = np.concatenate([self.signs, other.signs])

    def columns(self, before: Frame, after: Frame) -> list[Literals]:
        columns = []
        for index, variable in enumerate(BOX_VARIABLES):
            name, later = timed(variable, 0)
            ladder = (after if later else before).numbers[name]
            low, high = self.limits[:, index].T
            columns += [-ladder.at_least(low), -ladder.at_most(high)]
        return [*columns, self.signs * np.array(list(after.flags.values()))[self.facts]]
