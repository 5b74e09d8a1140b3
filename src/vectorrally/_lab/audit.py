"""Testing an encoding's guard against the rules, on every move at once.

The rules become a formula just as they do for `split`, and z3 is asked for a move on which that
and the guard differ. The referee then confirms the move, with no solver.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from pysmt.shortcuts import And, Int, Not
from pysmt.typing import INT

from vectorrally._backends.backend import Settings
from vectorrally._backends.table import find_backend
from vectorrally._core.cuts import Range
from vectorrally._core.smt import SmtRelaxation
from vectorrally._core.system import TransitionSystem, fresh_symbols
from vectorrally._engines.cegar.facts import LEGAL
from vectorrally._engines.encodings.base import Encoding, SymbolicMove
from vectorrally._engines.encodings.paper import Paper
from vectorrally._engines.encodings.slips import checked_class
from vectorrally._engines.encodings.split import Split
from vectorrally._errors import InputError, InternalError
from vectorrally._fields import choice
from vectorrally._game.geometry.moves import Move
from vectorrally._game.geometry.polygons import Point
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import top_speed
from vectorrally._game.rules.referee import Referee
from vectorrally._lab.pictures import Panel, panels
from vectorrally._process.gathering import gather
from vectorrally._process.limits import Limits
from vectorrally._process.worker import Send
from vectorrally._results.display import block, paragraph

Ends = tuple[Point, Point]
_GUARDS = {"paper": Paper}  # the other built-in encodings are derived from the rules themselves


@dataclass(frozen=True)
class Audit:
    """`forbidden` is a legal move that the encoding forbids, and `allowed` a crash that it allows.

    The first kind gives false minima. The second only costs time, since replay cuts it away.
    """

    status: Literal["agrees", "differs", "unknown"]
    encoding: str
    forbidden: Ends | None
    allowed: Ends | None
    reason: str | None  # why the test was cut short
    _course: Course = field(repr=False)

    def __bool__(self) -> bool:
        raise TypeError("an audit is not true or false; compare its status")

    def __str__(self) -> str:
        if self.status == "agrees":
            return f"{self.encoding} agrees with the rules on every move of {self._course.name}."
        parts = [f"{fault}, {start} to {end}" for fault, (start, end) in self._faults().items()]
        if self.reason:
            parts.append(f"was not tested to the end ({self.reason})")
        return f"On {self._course.name}, {self.encoding} {', and '.join(parts)}."

    def _faults(self) -> dict[str, Ends]:
        faults = {"forbids a legal move": self.forbidden, "allows a crash": self.allowed}
        return {fault: ends for fault, ends in faults.items() if ends}

    def _repr_html_(self) -> str:
        shown = [
            Panel(f"It {fault}", marked=ends, note=f"{ends[0]} to {ends[1]}")
            for fault, ends in self._faults().items()
        ]
        return block(
            paragraph(str(self)), panels(self._course, shown)._repr_html_() if shown else ""
        )


def audit(encoding: type[Encoding] | str, course: Course, *, timeout: float | None = 60) -> Audit:
    """Prove that `avoids_obstacles` is the rules' own test, or find short moves on which it is not.

    It covers each move within the bounds and the top speed, from each point where a car may stand.
    """
    if not isinstance(course, Course):
        raise InputError("audit takes an encoding and then a Course")
    is_name = isinstance(encoding, str)
    kind = _GUARDS[choice(encoding, _GUARDS, "guard")] if is_name else checked_class(encoding)
    guard, rules = kind(course), Split(course)
    systems = {legal: _disagreement(guard, rules, legal=legal) for legal in (True, False)}
    new_solver = find_backend("z3").prepare(Settings())
    top = max(top_speed(course, axis) for axis in (0, 1))

    def work(send: Send) -> None:
        for legal, system in systems.items():
            for cap in (2**power for power in range(top.bit_length() + 1)):
                relaxation = SmtRelaxation(system, new_solver, windows=partial(_slow, cap))
                if states := relaxation.candidate(0):
                    send((legal, Move(*(states[0][name] for name in Move._fields[:4]))))
                    break

    sent, failure = gather(work, Limits(timeout))
    reason = failure.message if failure else None
    referee, found = Referee.of(course), {}
    for legal, move in sent:
        if referee.is_legal(move) != legal:
            raise InternalError(f"the rules and their formula differ on {move}")
        found[legal] = (move.x, move.y), move.end
    status = "differs" if found else "unknown" if reason else "agrees"
    return Audit(status, guard.name, found.get(True), found.get(False), reason, course)  # type: ignore[arg-type]


def _slow(cap: int, k: int) -> list[list[Range]]:
    return [[Range("vx", -cap, cap), Range("vy", -cap, cap)]]


def _disagreement(guard: Encoding, rules: Split, *, legal: bool) -> TransitionSystem:
    """Each state is a move. The goal is a legal one, or a crash, that the guard misjudges."""
    with fresh_symbols():
        system = TransitionSystem(can_wait=True)
        move = SymbolicMove(*(system.state(name, INT) for name in SymbolicMove._fields))
        guard._system_in_hand = system
        if (claimed := guard.define_fact(LEGAL, move)) is None:
            raise InputError(f"{guard.name} has no avoids_obstacles to test")
        standing = SymbolicMove(move.x, move.y, Int(0), Int(0), move.x, move.y)
        system.start(rules._in_bounds(move.x, move.y), rules.define_fact(LEGAL, standing))
        for axis in (0, 1):
            top, (place, speed, end) = top_speed(rules.course, axis), move[axis::2]
            system.start(rules._within(speed, (-top, top)), end.Equals(place + speed))
        truth = rules.define_fact(LEGAL, move)
        system.reach(And(truth, Not(claimed)) if legal else And(Not(truth), claimed))
        return system
