"""Constrained Horn clauses, in the SMT-LIB form of the CHC competition."""

from vectorrally._core.horn import horn_clauses
from vectorrally._core.system import TransitionSystem
from vectorrally._export.header import comments


def write(system: TransitionSystem, header: list[str]) -> bytes:
    clauses, _ = horn_clauses(system)
    notes = comments(";", [*header, "unsat: the goal can be reached. sat: it never is."])
    return f"{notes}(set-logic HORN)\n{clauses}(check-sat)\n(exit)\n".encode()
