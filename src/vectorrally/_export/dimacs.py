"""A complete CNF as a DIMACS file: `bits` turned into gates, or `order` with all its cuts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vectorrally._core.blasting import Blaster
from vectorrally._core.unroller import at_time, done
from vectorrally._engines.encodings.bits import Bits
from vectorrally._engines.encodings.cover import full_cover
from vectorrally._engines.encodings.order import OrderRelaxation
from vectorrally._export.size import check_size
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of, top_speed

_NUMBERS = ("x", "y", "vx", "vy")
_BYTES_PER_CLAUSE = 24  # roughly


class _Cnf(NamedTuple):
    legend: list[str]
    blocks: Iterable[NDArray[np.int64]]  # of clauses, each ending with 0


def write(course: Course, moves: int, encoding: str, header: list[str], status: str) -> str:
    legend, blocks = (_order if encoding == "order" else _bits)(course, moves)
    variables, clauses, body = 0, 0, []
    for block in blocks:
        variables = max(variables, np.abs(block).max(initial=0))
        clauses += int(np.count_nonzero(block == 0))
        body.append("".join(f"{n} " if n else "0\n" for n in block.tolist()))
    comments = (f"c {line}\n" for line in (*header, f"status = {status}", *legend))
    return "".join([*comments, f"p cnf {variables} {clauses}\n", *body])


def _bits(course: Course, moves: int) -> _Cnf:
    blaster = Blaster(Bits(course).system())
    check_size(moves, blaster.clauses_per_step() * _BYTES_PER_CLAUSE)
    legend = ["Each number is in two's complement. Its variables follow, lowest bit first."]
    for time in range(moves + 1):
        words = {at_time(name, time): blaster.word(name, time) for name in _NUMBERS}
        legend += [f"{name} = {' '.join(map(str, word))}" for name, word in words.items()]
        legend.append(f"{done(time)} = {blaster.done(time)}")
    return _Cnf(legend, blaster.unroll(moves))


def _order(course: Course, moves: int) -> _Cnf:
    cuts, recorder = list(full_cover(course)), _Recorder()
    spans = [(bounds_of(course, axis), top_speed(course, axis)) for axis in (0, 1)]
    motion = sum(2 * (high - low + 3) * (2 * top + 3) for (low, high), top in spans)
    check_size(moves, (motion + 2 * len(cuts)) * _BYTES_PER_CLAUSE)
    relaxation = OrderRelaxation(course, lambda: recorder, fresh=True)
    relaxation.add_cuts(cuts)
    relaxation.candidate(moves)
    legend = ["Each number is the value after `=`, less one for each true variable after `-`."]
    for time, moment in enumerate(relaxation.moments):
        for name in _NUMBERS:
            low, high, first = moment.numbers[name]
            ladder = " ".join(map(str, range(first, first + high - low)))
            legend.append(f"{at_time(name, time)} = {high} - {ladder}".removesuffix(" - "))
        legend.append(f"{done(time)} = {moment.done}")
    return _Cnf(legend, recorder.blocks)


class _Recorder:
    """Stands where a solver would, and only keeps the clauses."""

    def __init__(self) -> None:
        self.blocks: list[NDArray[np.int64]] = []

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        literals = (n for clause in clauses for n in (*dict.fromkeys(clause), 0))
        self.blocks.append(np.fromiter(literals, dtype=np.int64))

    def check(self, assumptions: Sequence[int]) -> None:
        self.add([literal] for literal in assumptions)
