"""The table of back ends. No solver is imported until it is used."""

import os
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from vectorrally._backends.backend import DIMACS, SMT_LOGICS, Backend, Settings
from vectorrally._errors import InputError, unknown

_DISTRIBUTIONS = {"z3": "z3_solver", "pysat": "python_sat"}  # where not the module's own name
_EXTRA = 'pip install ".[solvers]" (in a clone of vectorrally)'
# Our name for each of PySAT's solvers, and PySAT's.
_PYSAT = {
    "cadical": "cadical195",
    "kissat": "kissat404",
    "glucose": "glucose42",
    "minisat": "minisat22",
    "mergesat": "mergesat3",
    **{name: name for name in ("cadical103", "cadical153", "cadical300", "ergo", "lingeling")},
    **{name: name for name in ("glucose3", "glucose4", "gluecard3", "gluecard4")},
    **{name: name for name in ("maplechrono", "maplecm", "maplesat", "minicard", "minisatep")},
}


def _packaged(name: str, logics: tuple[str, ...], module: str, adapter: str, *args: str) -> Backend:
    """The row of a solver in the Python package `module`. `args` go to the adapter's `prepare`."""

    def prepare(settings: Settings) -> Callable[[], Any]:
        found = import_module(f"vectorrally._backends.{adapter}")
        maker: Callable[[], Any] = found.prepare(*args, settings)
        return maker

    install = f"pip install {_DISTRIBUTIONS[module]}" if module in _DISTRIBUTIONS else _EXTRA
    return Backend(name, logics, prepare, partial(_version, module), install)


@cache
def _version(module: str) -> str | None:
    """Read from the name of the package's record, since importlib.metadata is slow to load."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        return None
    site = os.path.dirname(next(iter(spec.submodule_search_locations or ()), spec.origin))
    prefix, suffix = f"{_DISTRIBUTIONS.get(module, module)}-", ".dist-info"
    records = (name for name in os.listdir(site) if name.startswith(prefix))
    return next((r[len(prefix) : -len(suffix)] for r in records if r.endswith(suffix)), "unknown")


BACKENDS = {
    backend.name: backend
    for backend in (
        _packaged("z3", SMT_LOGICS, "z3", "z3_solver"),
        _packaged("cvc5", SMT_LOGICS, "cvc5", "cvc5_solver"),
        _packaged("bitwuzla", ("QF_BV",), "bitwuzla", "bitwuzla_solver"),
        *(_packaged(ours, (DIMACS,), "pysat", "sat_solver", its) for ours, its in _PYSAT.items()),
    )
}


def find_backend(name: str, command: str | None = None) -> Backend:
    """An installed back end, or the program that `command` ("NAME=./program {file}") names."""
    if command is not None:
        from vectorrally._backends.programs import program_backend

        return program_backend(name, command)
    if name not in BACKENDS:
        raise unknown("solver", name, BACKENDS)
    backend = BACKENDS[name]
    if backend.version() is None:
        raise InputError(f"{name} is not installed; get it with: {backend.install}")
    return backend
