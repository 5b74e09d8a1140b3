"""A SAT/SMT bounded model checker for the pencil game VectorRally (Racetrack).

The names in `__all__` are public, as are those of `vectorrally.core`, `vectorrally.city` and
`vectorrally.lab`. Modules whose names begin with an underscore may change in any release.
"""

from typing import TYPE_CHECKING, Any

from vectorrally._errors import InputError, InternalError
from vectorrally._game.formats import load
from vectorrally._game.rules.course import Course
from vectorrally._lab.encode import encode
from vectorrally._questions.check import Checked, check
from vectorrally._questions.count import Count, count
from vectorrally._results.result import Result
from vectorrally._solve.solve import solve
from vectorrally._version import __version__

if TYPE_CHECKING:
    from vectorrally._proofs.check.verify import Verdict, verify

__all__ = [
    "Checked",
    "Count",
    "Course",
    "InputError",
    "InternalError",
    "Result",
    "Verdict",
    "__version__",
    "check",
    "count",
    "encode",
    "load",
    "solve",
    "verify",
]


def __getattr__(name: str) -> Any:
    if name not in ("Verdict", "verify"):
        raise AttributeError(f"module 'vectorrally' has no attribute {name!r}")
    from vectorrally._proofs import verify  # only on use, since it would slow every start

    return getattr(verify, name)
