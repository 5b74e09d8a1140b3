"""The fresh process of one run: `python -m vectorrally._bench.run.child JOB`.

JOB is a JSON file. The reply is one JSON object on standard output; a formula that is read or
written is the file `formula` beside JOB.
"""

import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from vectorrally._bench.results.records import failed, result_fields
from vectorrally._engines.choice import Choice
from vectorrally._errors import InputError, InternalError
from vectorrally._failures import GaveUpError, WrongAnswerError
from vectorrally._game.public import Course
from vectorrally._solve.solve import solve

Reply = dict[str, Any]


def _solve(formula: Path, course: Reply, choice: Reply, **limits: Any) -> Reply:
    # When a limit is reached, `solve` is interrupted, and says what it has proved.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    choice["solver_options"], choice["solver_cmd"] = choice.pop("options"), choice.pop("command")
    return result_fields(solve(Course(**course), **choice, **limits))


def _fixed(formula: Path, choice: Reply) -> Reply:
    from vectorrally._bench.run.formulas import decide

    return decide(formula, Choice(**choice))


def _export(formula: Path, course: Reply, **arguments: Any) -> Reply:
    from vectorrally._export import formula_text

    formula.write_text(formula_text(Course(**course), **arguments), encoding="utf-8")
    return {"status": "written"}


def _tap(formula: Path, course: Reply, choice: Reply, **bounds: Any) -> Reply:
    from vectorrally._bench.run.formulas import tap

    tap(formula, Course(**course), Choice(**choice), **bounds)
    return {"status": "written"}


JOBS: dict[str, Callable[..., Reply]] = {
    "solve": _solve,
    "fixed": _fixed,
    "export": _export,
    "tap": _tap,
}


def _serve(file: Path) -> Reply:
    job = json.loads(file.read_bytes())
    try:
        return JOBS[job.pop("job")](file.with_name("formula"), **job)
    except InputError as error:
        return {"status": "unsupported", "reason": str(error)}
    except GaveUpError as error:
        return {**failed([error.failure]), "reason": str(error)}
    except WrongAnswerError as error:
        caught = {"fault": str(error), "refuted": error.steps, "bound_by": error.engine}
        return {"status": "crash", "reason": str(error), **caught}
    except InternalError as error:
        return {"status": "crash", "reason": str(error).strip().splitlines()[-1]}
    except MemoryError:
        return {"status": "memout", "reason": "out of memory"}


if __name__ == "__main__":
    with open(os.dup(1), "w") as replies:
        os.dup2(2, 1)  # a talkative solver must not spoil the reply
        print(json.dumps(_serve(Path(sys.argv[1]))), file=replies)
