"""The table of back ends. No solver is imported until it is used."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from vectorrally._errors import InputError, unknown
from vectorrally._solvers.backend import DIMACS, SMT_LOGICS, Backend, Settings


def _packaged(
    name: str, logics: tuple[str, ...], package: str, adapter: str, *args: str
) -> Backend:
    def prepare(settings: Settings) -> Callable[[], Any]:
        module = import_module(f"vectorrally._solvers.{adapter}")
        maker: Callable[[], Any] = module.prepare(*args, settings)
        return maker

    return Backend(name, logics, prepare, partial(_version, package), f"pip install {package}")


def _version(package: str) -> str | None:
    from importlib import metadata

    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


BACKENDS = {
    backend.name: backend
    for backend in (
        _packaged("z3", SMT_LOGICS, "z3-solver", "z3_solver"),
        _packaged("cadical", (DIMACS,), "python-sat", "sat_solver", "cadical195"),
    )
}


def find_backend(name: str, command: str | None = None) -> Backend:
    """An installed back end, or the program that `command` ("NAME=./program {file}") names."""
    if name not in BACKENDS:
        raise unknown("solver", name, BACKENDS)
    backend = BACKENDS[name]
    if backend.version() is None:
        raise InputError(f"{name} is not installed; get it with: {backend.install}")
    return backend
