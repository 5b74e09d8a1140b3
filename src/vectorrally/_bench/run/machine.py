"""The machine that a run was made on."""

import os
import platform
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import psutil


@cache
def hardware() -> dict[str, Any]:
    return {
        "host": platform.node(),
        "cpu": _processor(),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.machine()}",
    }


def describe(machine: Mapping[str, Any]) -> str:
    """The kind of machine, without its name."""
    return "{cpu}, {cores} cores, {memory_gb} GB, {system}".format_map(machine)


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.+)", listing.read_text())
    return named[1] if named else platform.processor() or platform.machine()
