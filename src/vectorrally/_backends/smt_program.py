"""A program that reads SMT-LIB 2. It gets one whole script for each question."""

import re
from collections.abc import Sequence

from vectorrally._backends.backend import Settings
from vectorrally._backends.invocation import run_on
from vectorrally._backends.recorder import Recorder
from vectorrally._backends.replies import cause_of, read_values, values_command
from vectorrally._core.refinement import Value
from vectorrally._errors import brief
from vectorrally._failures import Cause, GaveUpError


class SmtProgram(Recorder):
    def __init__(self, arguments: Sequence[str], settings: Settings) -> None:
        super().__init__()
        seed = {"random-seed": str(settings.seed)} if settings.seed else {}
        options = {"produce-models": "true", **seed, **settings.options}
        self.arguments = arguments
        self.commands += [f"(set-option :{key} {value})\n" for key, value in options.items()]
        self.names: list[str] = []
        self.model: dict[str, Value] = {}

    def send(self, commands: str) -> None:
        super().send(commands)
        self.names += re.findall(r"\(declare-fun (\S+) \(\)", commands)

    def check(self, assumptions: Sequence[str]) -> bool:
        script = f"{self.script(assumptions)}{values_command(self.names)}\n"
        code, output, errors = run_on(self.arguments, script)
        lines = [line.strip() for line in output.splitlines()]
        said = [line for line in lines if line not in ("", "success") and line[0] != ";"]
        verdict, rest = "".join(said[:1]), "\n".join(said[1:])
        if verdict not in ("sat", "unsat"):
            reply = verdict or errors.strip()
            raise GaveUpError(
                f"the program answered {brief(reply)}, with exit code {code}", cause_of(reply)
            )
        # After unsat, the request for a model is an error, and many programs then exit with 1.
        refused = verdict == "unsat" and bool(re.match(r"\W*error", rest or errors, re.IGNORECASE))
        if code not in ((0, 1) if refused else (0,)):
            raise GaveUpError(
                f"the program answered {verdict}, but with exit code {code}", Cause.CRASH
            )
        if verdict == "sat":
            self.model = dict(zip(self.names, read_values(rest, self.names), strict=True))
        elif rest and not refused:
            raise GaveUpError(f"the program answered unsat, and then {brief(rest)}", Cause.CRASH)
        return verdict == "sat"

    def values(self, names: Sequence[str]) -> list[Value]:
        return [self.model[name] for name in names]
