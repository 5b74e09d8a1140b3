"""A complete encoding as an SMT-LIB 2 script."""

from vectorrally._bmc.unroller import Unroller, done
from vectorrally._rally.course import Course
from vectorrally._rally.encodings.registry import ENCODINGS, encoding_class
from vectorrally._solve.export.size import check_size


def write(course: Course, moves: int, encoding: str, header: list[str], status: str) -> str:
    unroller = Unroller(encoding_class(encoding)(course).system())

    def move(number: int) -> str:
        parts = unroller.declare(number), unroller.step(number - 1), unroller.goal(number)
        return f"\n; move {number}\n{''.join(parts)}"

    check_size(moves, len(move(max(moves, 1))))
    logic = ENCODINGS[encoding].logic
    signed = ["Bit-vectors are signed, in two's complement."] if logic == "QF_BV" else []
    return "".join(
        [
            *(f"; {line}\n" for line in (*header, *signed)),
            f"(set-info :smt-lib-version 2.6)\n(set-logic {logic})\n(set-info :status {status})\n",
            f"\n; start\n{unroller.declare(0)}{unroller.start()}{unroller.goal(0)}",
            *map(move, range(1, moves + 1)),
            f"\n(assert {done(moves)})\n(check-sat)\n(exit)\n",
        ]
    )
