"""An LRAT refutation from the CaDiCaL that comes with PySAT."""

import os
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import pysolvers
from pysat.solvers import Cadical195

from vectorrally._failures import GaveUpError


def refute(clauses: Iterable[Sequence[int]]) -> BinaryIO | None:
    """The proof, as an open file of text, or None if the clauses are satisfiable.

    CaDiCaL numbers clauses as they come, its own included. For the proof to match a DIMACS file,
    it must derive nothing early: so only the last clause may be a unit.

    Call this in a child process, since it changes the environment.
    """
    # PySAT opens the proof before it takes options, but CaDiCaL also reads them from here.
    os.environ.update(CADICAL_LRAT="1", CADICAL_BINARY="0")
    solver = Cadical195(with_proof=True)
    if not (
        hasattr(pysolvers, "flushpr") and hasattr(solver, "prfp") and hasattr(solver, "prfile")
    ):
        raise GaveUpError("this PySAT keeps its proofs in an unknown way; install python-sat 1.9")
    solver.append_formula(clauses)
    if solver.solve():
        return None
    pysolvers.flushpr(solver.prfp)
    proof = os.fdopen(os.dup(solver.prfile.fileno()), "rb")
    solver.delete()
    proof.seek(0)
    return proof
