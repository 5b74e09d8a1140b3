"""The compiled peer, A* and breadth-first search in C++: building it, and talking to it."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vectorrally._errors import InputError
from vectorrally._game.geometry.shapes import Cells, Rectangle
from vectorrally._game.rules.course import Course
from vectorrally._shipped import shipped

PEERS = ("astar", "bfs")
_FLAGS = ("-O2", "-std=c++17")
_SUPPORTED = ("rectangles touch stop", "rectangles touch land", "cells enter cross")


def version() -> str:
    """A digest of the source."""
    return hashlib.sha256(_source().read_bytes()).hexdigest()[:12]


def compiler() -> list[str] | None:
    command = shlex.split(os.environ.get("CXX") or "c++")
    return command if shutil.which(command[0]) else None


def build() -> Path:
    """The program, compiled into the user's cache when it is first needed."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vectorrally"
    program = cache / f"astar-{version()}-{os.uname().machine}"
    if program.exists():
        return program
    if not (command := compiler()):
        raise InputError("astar and bfs need a C++ compiler; install one, or name it in CXX")
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache) as folder:
        built = Path(folder, "astar")
        arguments = [*command, *_FLAGS, str(_source()), "-o", str(built)]
        done = subprocess.run(arguments, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"{command[0]} could not build the peer:\n{done.stderr}")
        built.replace(program)
    return program


def objection(course: Course) -> str | None:
    """Why the peer cannot take this course, if it cannot."""
    rules = course.rules
    if course.lap or course.checkpoints:
        return "the peer knows no laps or checkpoints"
    if (rules.acceleration, rules.max_acceleration, rules.max_speed) != ("square", 1, None):
        return "the peer knows only the default acceleration, with no speed cap"
    if _rules(course) not in _SUPPORTED:
        return "the peer takes rectangles (touch; stop or land) or cells (enter; cross) only"
    return None


def command(mode: str, course: Course, folder: Path) -> list[str]:
    """The command line for a search of the course, whose file is written into `folder`."""
    if cause := objection(course):
        raise InputError(cause)
    lines: list[list[object]] = [
        ["format 1"],
        ["rules", _rules(course)],
        ["bounds", *course.bounds.to_data()],
        ["speed", *course.start_speed],
        ["start", len(course.start), *(n for point in course.start for n in point)],
    ]
    for key in ("finish", "obstacles"):
        boxes = getattr(course, key)
        lines.append([key, len(boxes), *(n for b in boxes for n in (b.x1, b.y1, b.x2, b.y2))])
    file = folder / "course.txt"
    file.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    return [str(build()), mode, str(file)]


def read_answer(output: str) -> dict[str, Any]:
    """What the peer printed, perhaps before it was stopped, under the keys of a result."""
    answer: dict[str, Any] = {"status": "unknown", "moves": None, "lower_bound": 0, "path": None}
    history, before = [], 0.0
    for line in map(json.loads, output.split("\n")[:-1]):
        seconds, before = round(line["seconds"] - before, 6), line["seconds"]
        if "refuted" in line:
            answer["lower_bound"] = line["refuted"] + 1
            history.append({"k": line["refuted"], "answer": "unsat", "seconds": seconds})
        elif line["path"]:
            moves = len(line["path"]) - 1
            answer |= {"status": "optimal", "moves": moves, "lower_bound": moves}
            answer["path"] = line["path"]
            history.append({"k": moves, "answer": "sat", "seconds": seconds})
        else:
            answer |= {"status": "unreachable", "lower_bound": None}
    return {**answer, "history": history}


def _source() -> Path:
    return shipped("peers") / "astar.cpp"


def _rules(course: Course) -> str:
    shapes = (*course.finish, *course.obstacles)
    if all(isinstance(shape, Rectangle) for shape in shapes):
        kind = "rectangles"
    elif all(isinstance(shape, Cells) and not shape.arrow for shape in shapes):
        kind = "cells"
    else:
        kind = "shapes"
    return f"{kind} {course.rules.contact} {course.rules.finish}"
