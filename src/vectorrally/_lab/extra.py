"""The libraries that only the extra `notebooks` brings."""

from importlib import import_module
from typing import Any


def needed(module: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f'{error.name} is not installed; get it with: pip install ".[notebooks]" '
            "(in a clone of vectorrally)",
            name=error.name,
        ) from None
