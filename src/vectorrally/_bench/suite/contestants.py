"""Who competes: the product of solvers, encodings and strategies that a suite or a user names."""

import hashlib
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from pathlib import Path
from typing import Any

from vectorrally._backends.backend import Settings, option_texts
from vectorrally._backends.table import BACKENDS
from vectorrally._bench import peer
from vectorrally._bench.suite.values import flag, listed, text
from vectorrally._core.driver import STRATEGIES
from vectorrally._engines.choice import AUTO, Choice, read_label
from vectorrally._engines.encodings.table import ENCODINGS, encodings_of, exported_to
from vectorrally._engines.table import named_engines
from vectorrally._errors import InputError, brief
from vectorrally._export import KINDS
from vectorrally._fields import at, choice, table, whole
from vectorrally._solve.plan import settle

KEYS = ("name", "solver", "command", "encoding", "strategy", "fresh", "lemmas", "options", "jobs")
Warn = Callable[[str], None]


@dataclass(frozen=True)
class Contestant:
    name: str
    solver: str
    encoding: str | None = None
    strategy: str = "deepen"
    fresh: bool = False
    lemmas: bool = True
    options: Mapping[str, str] = field(default_factory=dict)
    command: str | None = None
    jobs: int | None = None  # engines at once, for auto

    @property
    def takes_every_core(self) -> bool:
        return self.solver == AUTO and self.jobs != 1

    def choice(self, seed: int = 0) -> Choice:
        settings = {key: value for key, value in vars(self).items() if key not in ("name", "jobs")}
        return Choice(**settings, seed=seed)

    def version(self) -> str | None:
        """That of its solver here. A program's is a digest of the files on its command line."""
        if self.command:
            program, *arguments = shlex.split(self.command.partition("=")[2])
            found = shutil.which(Path(program).expanduser())
            files = [Path(name) for name in (found, *arguments) if name and Path(name).is_file()]
            content = b"".join(file.read_bytes() for file in files)
            return hashlib.sha256(content).hexdigest()[:12] if found else None
        if self.solver in peer.PEERS:
            return peer.version()
        return BACKENDS[self.solver].version() if self.solver in BACKENDS else None


def line_up(
    value: Any, variation: Mapping[str, Any], fixed: bool, remote: bool, warn: Warn
) -> list[Contestant]:
    """Those of one entry that can run. With `remote`, what is installed here does not matter."""
    entry = _as_table(value, variation)

    def choices(key: str, known: Sequence[str]) -> list[str]:
        return [choice(value, known, key) for value in listed(entry.get(key, []))]

    with at("command"):
        commands = [text(command) for command in listed(entry.get("command", []))]
    solvers = [Contestant("", name) for name in choices("solver", [*_without_formula(), *BACKENDS])]
    solvers += [Contestant("", line.partition("=")[0].strip(), command=line) for line in commands]
    if not solvers:
        raise InputError("expected a solver or a command")
    encodings, strategies = choices("encoding", [*ENCODINGS]), choices("strategy", [*STRATEGIES])
    with at("fresh"):
        fresh = flag(entry.get("fresh", False))
    with at("lemmas"):
        lemmas = flag(entry.get("lemmas", True))
    with at("jobs"):
        jobs = whole(entry["jobs"], 1, 4096) if "jobs" in entry else None

    found = []
    for base in solvers:
        if cause := _obstacle(base, fixed, remote):
            warn(f"{base.solver} is left out: {cause}")
        elif base.solver in _without_formula() and not base.command:
            if base.solver in peer.PEERS and not remote:
                peer.build()  # now, and not beside a run that is being timed
            found.append(replace(base, jobs=jobs if base.solver == AUTO else None))
        else:
            base = replace(base, fresh=fresh and not fixed, lemmas=lemmas or fixed)
            base = replace(base, options=entry["options"])
            usable = _encodings(base, encodings, fixed, remote, warn)
            pairs = product(usable, strategies if strategies and not fixed else ["deepen"])
            found += [replace(base, encoding=e, strategy=s) for e, s in pairs]
    with at("name"):
        name = text(entry["name"]) if "name" in entry else None
    if name and len(found) == 1:
        return [replace(found[0], name=name)]
    return [replace(one, name=f"{name} {_label(one)}" if name else _label(one)) for one in found]


def _without_formula() -> tuple[str, ...]:
    return (AUTO, *named_engines(), *peer.PEERS)


def _as_table(entry: Any, variation: Mapping[str, Any]) -> dict[str, Any]:
    """An entry of `contestants`, where "z3/cuts" is short for a solver and an encoding."""
    if isinstance(entry, str):
        entry = read_label(entry)
    given = table(entry, KEYS)
    with at("options"):
        parts = [_flattened(part.get("options", {})) for part in (given, variation)]
        return {**given, **variation, "options": option_texts(dict(chain(*parts)))}


def _obstacle(base: Contestant, fixed: bool, remote: bool) -> str | None:
    if base.command:
        return None
    if fixed and base.solver in _without_formula():
        return "it takes no fixed formula"
    if not remote and base.solver in peer.PEERS and not peer.compiler():
        return "it needs a C++ compiler"
    if not remote and base.solver in BACKENDS and base.version() is None:
        return f"it is not installed; get it with: {BACKENDS[base.solver].install}"
    return None


def _encodings(
    base: Contestant, wanted: list[str], fixed: bool, remote: bool, warn: Warn
) -> list[str]:
    """Those of `wanted` that the solver takes, or else its default. Checks its options too."""
    if remote and base.command and wanted:
        return wanted
    backend = (
        BACKENDS[base.solver] if remote and not base.command else settle(base.choice()).backend
    )
    if not remote:
        backend.prepare(Settings(options=base.options))
    supported = encodings_of(backend)
    usable = [name for name in wanted if name in supported]
    if wanted and not usable:
        warn(f"{base.solver} is left out: it cannot take {' or '.join(wanted)}")
        return []
    if not fixed:
        return usable or supported[:1]
    complete = [name for name in chain(*map(exported_to, KINDS)) if name in supported]
    for name in usable:
        if name not in complete:
            warn(f"{name} has no fixed formula, so {base.solver} gets {complete[0]} in its place")
    return [name if name in complete else complete[0] for name in usable] or complete[:1]


def _flattened(options: Any, prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads the key `smt.relevancy` as a table within a table."""
    if not isinstance(options, Mapping):
        raise InputError(f"expected a table of keys and values, found {brief(options)}")
    for key, value in options.items():
        if isinstance(value, Mapping) and prefix.count(".") < 8:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield text(f"{prefix}{key}"), text(value) if isinstance(value, str) else value


def _label(contestant: Contestant) -> str:
    words = [contestant.choice().label]
    words += [contestant.strategy] if contestant.strategy != "deepen" else []
    words += ["fresh"] if contestant.fresh else []
    words += [] if contestant.lemmas else ["no-lemmas"]
    words += [f"jobs={contestant.jobs}"] if contestant.jobs else []
    return " ".join([*words, *(f"{key}={value}" for key, value in contestant.options.items())])
