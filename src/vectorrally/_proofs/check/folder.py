"""The files of a certificate, format 1: their names, their spelling, and the limits on them."""

import codecs
import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from vectorrally._engines.cegar.facts import Facts
from vectorrally._engines.unreachability.proof import Invariant
from vectorrally._errors import InputError
from vectorrally._fields import at, choice, items, table, whole
from vectorrally._files import parse_json, read_text
from vectorrally._game.geometry.moves import Box
from vectorrally._proofs.check.formula import BoxCut, Clause

FORMAT = 1
CLAIM, CUTS, FORMULA, PROOF = "claim.json", "cuts.json", "formula.cnf", "proof.lrat"
INVARIANTS, STATES = "invariants.json", "states.txt"
MAX_MOVES = 20_000
MAX_CUTS = 200_000
MAX_CLAUSES = 40_000_000
MAX_STATES = 10_000_000
MAX_BYTES = 16 * 2**30  # of a file that is read a line at a time
MAX_LINE_BYTES = 64 * 2**20


def read_json(file: Path) -> Any:
    _require(file)
    return parse_json(read_text(file))


def read_lines(file: Path) -> Iterator[bytes]:
    _require(file)
    try:
        with file.open("rb") as stream:
            for line in iter(partial(stream.readline, MAX_LINE_BYTES), b""):
                if len(line) == MAX_LINE_BYTES:
                    raise InputError(f"a line is over the limit of {MAX_LINE_BYTES // 2**20} MB")
                yield line.removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _require(file: Path) -> None:
    try:
        if not file.is_file():  # nor is a pipe or a device, which might never end
            raise InputError("the file is missing")
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES // 2**30} GB")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def digest(course: Mapping[str, Any]) -> str:
    """Of the course as the claim spells it, less its name."""
    content = {key: value for key, value in course.items() if key != "name"}
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


def dimacs_line(clause: Clause) -> bytes:
    return b"%d " * len(clause) % clause + b"0\n"


def cut_data(cut: BoxCut, facts: Facts) -> dict[str, Any]:
    """A range that is left out is that of every move the fact can be asked about."""
    spans = zip(Box._fields, cut.box, facts.domain(cut.fact), strict=True)
    box = {name: span for name, span, everything in spans if span != everything}
    return {"fact": cut.fact, "value": cut.value, "reason": cut.reason, **box}


def read_cut(value: Any, facts: Facts) -> BoxCut:
    entries = table(value, ("fact", "value", "reason", *Box._fields))
    fact = choice(entries.get("fact"), facts.names, "fact")
    if not isinstance(entries.get("value"), bool):
        raise InputError("value: expected true or false")
    spans = []
    for name, everything in zip(Box._fields, facts.domain(fact), strict=True):
        with at(name):
            span = [whole(n, *everything) for n in items(entries.get(name, everything), 2)]
            if len(span) != 2 or span[0] > span[1]:
                raise InputError("expected a range, [low, high]")
            spans.append((span[0], span[1]))
    reason = choice(entries.get("reason"), ("hit", "miss", "blocked", "single"), "reason")
    return BoxCut(Box(*spans), fact, entries["value"], reason)


def invariant_data(invariant: Invariant) -> dict[str, Any]:
    start, goal, obstacles, moves = invariant.claim
    room = [
        {"laps": laps, "sides": [list(side.in_whole_units()) for side in patch]}
        for laps, patch in invariant.trapezoids
    ]
    return {"start": start, "goal": goal, "obstacles": obstacles, "moves": moves, "room": room}
