"""The Python packages that hold solvers: which is installed, and how to get it."""

import os
from functools import cache
from importlib.util import find_spec
from pkgutil import resolve_name

from vectorrally._errors import InputError

_DISTRIBUTIONS = {"z3": "z3_solver", "pysat": "python_sat"}  # where not the module's own name
# Something in each solver's package, since PyPI has unrelated ones called z3 and pysat.
_LANDMARKS = {
    "z3": "z3:Z3_eval_smtlib2_string",
    "cvc5": "cvc5:TermManager",
    "bitwuzla": "bitwuzla:TermManager",
    "pysat": "pysat.solvers:SolverNames",
}
_EXTRA = 'pip install ".[solvers]" (in a clone of vectorrally)'


def how_to_install(module: str) -> str:
    return f"pip install {_distribution(module)}" if module in _DISTRIBUTIONS else _EXTRA


def check_package(module: str) -> None:
    """Imports it. Raises InputError if that fails, or if it is not the solver."""
    try:
        resolve_name(_LANDMARKS[module])
    except (ImportError, AttributeError, SyntaxError) as error:
        place = getattr(find_spec(module), "origin", None)
        # Two packages of one name share a folder, so each spoils the other.
        both = " ".join(dict.fromkeys([module, _distribution(module)]))
        raise InputError(
            f"the module {module} at {place} is broken, or is not the solver ({error}); "
            f"remove it (pip uninstall {both}), and get the solver with: {how_to_install(module)}"
        ) from None


@cache
def installed_version(module: str) -> str | None:
    """Read from the name of the package's record, since importlib.metadata is slow to load."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        return None
    site = os.path.dirname(next(iter(spec.submodule_search_locations or ()), spec.origin))
    prefix, suffix = f"{_DISTRIBUTIONS.get(module, module)}-", ".dist-info"
    records = (name for name in os.listdir(site) if name.startswith(prefix))
    return next((r[len(prefix) : -len(suffix)] for r in records if r.endswith(suffix)), "unknown")


def _distribution(module: str) -> str:
    return _DISTRIBUTIONS.get(module, module).replace("_", "-")
