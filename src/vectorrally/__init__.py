"""A SAT/SMT bounded model checker for the pencil game VectorRally (Racetrack).

The names in `__all__` are public, as are those of `vectorrally.core`, `vectorrally.city` and
`vectorrally.lab`. Modules whose names begin with an underscore may change in any release.
"""

from vectorrally._errors import InputError, InternalError
from vectorrally._rally.course import Course
from vectorrally._rally.formats import load
from vectorrally._solve.check import check
from vectorrally._solve.count import count
from vectorrally._solve.result import Result
from vectorrally._solve.solve import solve
from vectorrally._version import __version__

__all__ = [
    "Course",
    "InputError",
    "InternalError",
    "Result",
    "__version__",
    "check",
    "count",
    "load",
    "solve",
]
