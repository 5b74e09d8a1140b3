"""A program that reads DIMACS, and answers as the SAT competition prescribes."""

from collections.abc import Sequence
from itertools import chain

from vectorrally._backends.backend import Settings
from vectorrally._backends.invocation import run_on
from vectorrally._backends.one_shot import Clauses, OneShot
from vectorrally._backends.replies import cause_of
from vectorrally._core.dimacs import dimacs_text
from vectorrally._errors import brief
from vectorrally._failures import Cause, GaveUpError

_EXIT_CODES = {"SATISFIABLE": (0, 10), "UNSATISFIABLE": (0, 20)}


def dimacs_program(arguments: Sequence[str], settings: Settings) -> OneShot:
    flags = [f"--{key}={value}" for key, value in settings.options.items()]
    place = arguments.index("{file}") if "{file}" in arguments else len(arguments)
    command = [*arguments[:place], *flags, *arguments[place:]]
    return OneShot(lambda clauses: _solve(command, clauses), settings.seed)


def _solve(command: Sequence[str], clauses: Clauses) -> list[int] | None:
    variables = max(map(abs, chain.from_iterable(clauses)), default=0)
    code, output, errors = run_on(command, dimacs_text(clauses))
    lines = [line.split() for line in output.splitlines()]
    said = [words for words in lines if words and words[0] not in ("c", "v")]
    match said:
        case [["s", verdict]] if verdict in _EXIT_CODES:
            if code not in _EXIT_CODES[verdict]:
                raise GaveUpError(
                    f"the program answered {verdict}, but with exit code {code}", Cause.CRASH
                )
        case _:
            reply = "\n".join(map(" ".join, said)) or errors.strip()
            raise GaveUpError(
                f"the program answered {brief(reply)}, with exit code {code}", cause_of(reply)
            )
    if verdict == "UNSATISFIABLE":
        return None
    try:
        true = {int(word) for words in lines if words[:1] == ["v"] for word in words[1:]}
    except ValueError:
        raise GaveUpError("the program's model cannot be read", Cause.CRASH) from None
    # A variable that the model leaves out is false.
    if not all(any(n in true if n > 0 else -n not in true for n in clause) for clause in clauses):
        raise GaveUpError("the program's model does not satisfy the formula", Cause.WRONG_MODEL)
    return [n if n in true else -n for n in range(1, variables + 1)]
