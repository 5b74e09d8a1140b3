"""The compiled peer, A* and breadth-first search in C++: building it, and talking to it."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vectorrally._errors import InputError
from vectorrally._game.geometry.shapes import Cells, Polygon, Rectangle, Shape, Wall
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.features import beyond
from vectorrally._shipped import shipped

PEERS = ("astar", "bfs")
_FLAGS = ("-O2", "-std=c++17")
_MAX_LAPS = 30
_FINISHES = {  # for each rule of contact
    "touch": ("stop", "land", "lap"),
    "enter": ("stop", "land", "lap", "cross"),
    "rounded": ("stop", "land", "lap", "cross"),
}


def version() -> str:
    """A digest of the source."""
    files = [_source(), *sorted(_source().with_suffix("").glob("*.hpp"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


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
    """Why the peer cannot take this course, if it cannot. It refuses whatever it does not know."""
    rules = course.rules
    if course.features:
        return f"the peer cannot take {beyond(course.features)}"
    if course.checkpoints:
        return "the peer knows no checkpoints"
    if (rules.acceleration, rules.max_acceleration) != ("square", 1):
        return "the peer knows only the default acceleration"
    if course.lap and course.lap.count > _MAX_LAPS:
        return f"the peer counts at most {_MAX_LAPS} laps"
    if rules.contact not in _FINISHES or _finish_rule(course) not in _FINISHES[rules.contact]:
        return f"the peer cannot take contact = {rules.contact} with finish = {rules.finish}"
    if rules.contact == "touch":
        known = all(isinstance(shape, Rectangle) for shape in course.finish) and all(
            isinstance(shape, Rectangle | Polygon | Wall) for shape in course.obstacles
        )
        return None if known else "the peer takes rectangles, and polygons or walls as obstacles"
    shapes = (*course.finish, *course.obstacles)
    known = all(isinstance(shape, Cells) and not shape.arrow for shape in shapes)
    return None if known else f"under {rules.contact}, the peer takes only cells with no arrow"


def command(mode: str, course: Course, folder: Path) -> list[str]:
    """The command line for a search of the course, whose file is written into `folder`."""
    if cause := objection(course):
        raise InputError(cause)
    lines: list[list[object]] = [
        ["format 2"],
        ["rules", course.rules.contact, _finish_rule(course)],
        ["max_speed", course.rules.max_speed or 0],
        ["bounds", *course.bounds.to_data()],
        ["speed", *course.start_speed],
    ]
    lists: dict[str, Sequence[Sequence[object]]] = {
        "start": course.start,
        "finish": _boxes(course.finish),
        "obstacles": _boxes(course.obstacles),
        "edges": [edge for shape in course.obstacles for edge in _edges(shape)],
    }
    lines += [[key, len(items), *chain(*items)] for key, items in lists.items()]
    if course.lap:
        lines.append(["lap", course.lap.count, *chain(*course.lap.gate)])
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
    return {**answer, "history": history, "solve_seconds": before}


def _source() -> Path:
    return shipped("peers") / "astar.cpp"


def _finish_rule(course: Course) -> str | None:
    return "lap" if course.lap else course.rules.finish


def _boxes(shapes: Sequence[Shape]) -> list[Sequence[object]]:
    return [(s.x1, s.y1, s.x2, s.y2) for s in shapes if isinstance(s, Rectangle | Cells)]


def _edges(shape: Shape) -> list[Sequence[object]]:
    """A car starts outside every polygon, so it touches one only by touching an edge."""
    if not isinstance(shape, Polygon | Wall):
        return []
    is_closed = isinstance(shape, Polygon) or len(shape.points) == 1
    points = (*shape.points, shape.points[0]) if is_closed else shape.points
    return [(*start, *end) for start, end in pairwise(points)]
