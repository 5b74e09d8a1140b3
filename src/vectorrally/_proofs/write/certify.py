"""Writing a certificate: in a child process, into a hidden folder that is renamed when whole."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

from vectorrally._core.checker import Run
from vectorrally._core.dimacs import dimacs_text
from vectorrally._core.driver import Bounds, Report
from vectorrally._core.outcome import Outcome
from vectorrally._core.refinement import Refinement
from vectorrally._engines.cegar.refiner import RallyRefiner
from vectorrally._engines.unreachability.finding import find_invariants
from vectorrally._engines.unreachability.half_planes import Budget
from vectorrally._engines.unreachability.obligation import obligation
from vectorrally._engines.unreachability.proof import MAX_WORK
from vectorrally._errors import InputError, InternalError
from vectorrally._failures import INTERRUPTED, GaveUpError
from vectorrally._files import MAX_FILE_BYTES
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.replay import Path as RacePath
from vectorrally._process.limits import Limits
from vectorrally._process.race import Entrant, race
from vectorrally._proofs.check import folder
from vectorrally._proofs.check.bound import sized_formula
from vectorrally._proofs.check.lrat import check_refutation
from vectorrally._version import __version__

LEAST_ALLOWANCE = 10.0  # seconds to certify a bound after the search has used up its time
OBLIGATIONS = "invariants.smt2"  # for other people's solvers; `verify` does not read it


def check_destination(directory: Path) -> None:
    """Raises InputError unless it is an empty folder, or a new one that can be made."""
    place = Path(os.path.realpath(directory))
    try:
        if os.path.lexists(place) and (not place.is_dir() or any(place.iterdir())):
            raise InputError(f"{directory}: already exists; give a new or an empty folder")
        if place == Path.cwd():
            raise InputError(f"{directory}: is the working folder; give a new one inside it")
        with _staging(place):
            pass
    except OSError as error:
        raise InputError(f"{directory}: cannot be written: {error.strerror}") from None


def certify(
    course: Course, outcome: Outcome[RacePath], directory: Path, limits: Limits
) -> str | None:
    """None once the certificate is written. Otherwise why it is not, and nothing is left."""
    place = Path(os.path.realpath(directory))
    try:
        with _staging(place) as hidden:
            draft = Path(hidden, "certificate")
            draft.mkdir()

            def work(bounds: Bounds, tell: Callable[[Report[RacePath]], None]) -> None:
                try:
                    _write(course, outcome, draft)
                except OSError as error:
                    raise GaveUpError(f"{directory}: {error.strerror}") from None

            ended = race([Entrant("certificate", work)], _allowance(outcome, limits))
            if cause := ended.limit or ended.failures.get("certificate"):
                return cause.message
            place.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(place)  # fails, and changes nothing, if files have appeared there
    except OSError as error:
        return f"{directory}: {error.strerror}"
    return None


def _staging(place: Path) -> "TemporaryDirectory[str]":
    """On the same file system as the place, so that one rename can publish it."""
    return TemporaryDirectory(prefix=".vectorrally-", dir=next(filter(Path.exists, place.parents)))


def _allowance(outcome: Outcome[RacePath], limits: Limits) -> Limits:
    """What is left of the timeout; or, if the search used it up, as long again."""
    spent = monotonic() - (limits.began or monotonic())
    out_of_time = limits.timeout is not None and spent >= limits.timeout
    if not outcome.settled and (out_of_time or outcome.limit == INTERRUPTED):
        limits = replace(limits, timeout=max(round(spent, 1), LEAST_ALLOWANCE), began=None)
    return replace(limits, max_steps=None)


def _write(course: Course, outcome: Outcome[RacePath], draft: Path) -> None:
    unreachable, data = outcome.status == "unreachable", course.to_data()
    if max(outcome.lower_bound, outcome.run.steps if outcome.run else 0) > folder.MAX_MOVES:
        raise GaveUpError(f"a certificate holds at most {folder.MAX_MOVES:,} moves")
    claim = {
        "written_by": f"vectorrally {__version__}",
        "status": outcome.status,
        "moves": outcome.run.steps if outcome.run else None,
        "lower_bound": None if unreachable else outcome.lower_bound,
        "path": outcome.run.witness if outcome.run else None,
        "course": data,
        "course_digest": folder.digest(data),
    }
    _write_json(draft / folder.CLAIM, claim)
    if unreachable:
        _write_unreachable(course, draft)
    elif shorter := _write_bound(course, outcome.lower_bound - 1, draft):
        fault = f"the bound of {outcome.lower_bound} is false: {shorter.steps} moves do"
        if outcome.bound_by in outcome.efforts:
            raise InternalError(f"{outcome.bound_by}: {fault}")
        raise InputError(f"cannot resume: {fault}")


def _write_bound(course: Course, k: int, draft: Path) -> Run[RacePath] | None:
    """Writes the proof that no race has k moves or fewer, or gives one that has."""
    refiner = RallyRefiner(course)
    won = refiner.referee.winning_starts()
    if k < 1 or won:
        return Run(0, (won[0],)) if won and k >= 0 else None
    from vectorrally._backends.refutation import refute
    from vectorrally._proofs.write.refuting import FrozenRelaxation, legend, trimmed

    try:
        relaxation = FrozenRelaxation(refiner.facts, k)
        if isinstance(answer := Refinement(relaxation, refiner).check(k), Run):
            return answer
        cuts = relaxation.cuts
        del relaxation  # with its solver
        formula = sized_formula(refiner.facts, k, cuts)
    except InputError as error:
        raise GaveUpError(str(error)) from None
    _write_json(draft / folder.CUTS, {"cuts": [folder.cut_data(c, refiner.facts) for c in cuts]})

    clauses = list(formula.clauses(cuts))
    text = dimacs_text(clauses, legend(formula), formula.variables)
    _write_lines(draft / folder.FORMULA, [text.encode()])
    proof = refute(clauses)
    if proof is None:
        raise InternalError("the certificate's formula is both satisfiable and not")
    with proof:
        _write_lines(draft / folder.PROOF, trimmed(proof))
    try:
        check_refutation(clauses, folder.read_lines(draft / folder.PROOF))
    except InputError as error:
        raise InternalError(f"CaDiCaL's proof fails its check: {error}") from None
    return None


def _write_unreachable(course: Course, draft: Path) -> None:
    try:
        invariants = find_invariants(course, Budget(MAX_WORK))
    except GaveUpError:
        invariants = None
    if invariants:
        stored = {"invariants": list(map(folder.invariant_data, invariants))}
        _write_json(draft / folder.INVARIANTS, stored)
        questions = (f"{obligation(invariant)}(check-sat)\n" for invariant in invariants)
        (draft / OBLIGATIONS).write_text("(reset)\n".join(questions))
        return
    from vectorrally._engines.explicit.search import exhaust

    closed = exhaust(course, folder.MAX_STATES)
    if closed is None or closed.size > folder.MAX_STATES:
        raise GaveUpError(
            f"no invariant was found, nor a closed set of {folder.MAX_STATES:,} states"
        )
    lines = (b"%d %d %d %d %d %d\n" % state for state in closed.states())
    _write_lines(draft / folder.STATES, [b"# x y vx vy collected laps (format 1)\n"], lines)


def _write_json(file: Path, entries: dict[str, Any]) -> None:
    """One key a line; a list of tables has one table a line."""

    def spell(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    lines = (f' "{k}": {spell(v)}' for k, v in {"format": folder.FORMAT, **entries}.items())
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    _write_lines(file, [text.encode()], limit=MAX_FILE_BYTES)


def _write_lines(file: Path, *parts: Iterable[bytes], limit: int = folder.MAX_BYTES) -> None:
    with file.open("wb") as stream:
        for lines in parts:
            stream.writelines(lines)
        if stream.tell() > limit:
            raise GaveUpError(f"{file.name} is over the limit of {limit // 2**20:,} MB")
