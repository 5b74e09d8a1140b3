"""A program written against a release keeps working: its names, flags and JSON keys still exist."""

import inspect
import json
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import vectorrally
from support.cli import run

HERE = Path(__file__).parent
RELEASES = {"401465e": "0.1.0"}  # each commit, and the version that it had
MODULES = ("vectorrally.lab", "vectorrally.core", "vectorrally.city", "vectorrally")


def lines_of(file):
    return [line for line in file.read_text().splitlines() if not line.startswith("#")]


@cache
def flags_of(command):
    return set(re.findall(r"--[a-z][a-z-]*", run(command, "--help").stdout))


def exists(entry):
    """Whether `solve --plot`, `vectorrally.Result.moves` or `vectorrally.solve(seed)` is there."""
    if " " in entry:
        command, flag = entry.split()
        return flag in flags_of(command)
    dotted, _, argument = entry.removesuffix(")").partition("(")
    module = next(name for name in MODULES if dotted.startswith(f"{name}."))
    thing = import_module(module)
    public, *members = dotted.removeprefix(f"{module}.").split(".")
    if public not in thing.__all__:
        return False
    for name in (public, *members):
        if not hasattr(thing, name):
            return name in getattr(thing, "__dataclass_fields__", ())
        thing = getattr(thing, name)
    return not argument or argument in inspect.signature(thing).parameters


def keys_of(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from keys_of(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield prefix + key
            yield from keys_of(item, f"{prefix}{key}.")


@pytest.mark.parametrize("release", RELEASES)
def test_no_name_argument_or_flag_is_lost(release):
    assert [entry for entry in lines_of(HERE / release / "surface.txt") if not exists(entry)] == []


@pytest.mark.parametrize(
    "entry",
    ["solve --never", "vectorrally.never", "vectorrally.Result.never", "vectorrally.solve(never)"],
)
def test_a_loss_would_be_noticed(entry):
    assert not exists(entry)


@pytest.mark.parametrize(
    ("release", "line"),
    [(release, line) for release in RELEASES for line in lines_of(HERE / f"{release}-keys.txt")],
    ids=lambda value: value.split()[0],
)
def test_no_json_key_is_lost(release, line):
    command, keys = line.split(": ")
    printed = json.loads(run(*command.split(), "--json", cwd=HERE / release).stdout)
    assert set(keys.split()) - set(keys_of(printed)) == set()


def test_the_version_is_above_that_of_every_release():
    def numbers(version):
        return [int(part) for part in version.split(".")]

    assert numbers(vectorrally.__version__) > max(map(numbers, RELEASES.values()))
