"""Boolector 1, which Debian ships. It knows neither `set-option` nor `get-value`.

With `--model` it prints a line for each variable that matters: the name, and its bits, where x
stands for either value.
"""

import re
from collections.abc import Sequence

from vectorrally._backends.backend import Settings
from vectorrally._backends.command import Command, seeded
from vectorrally._backends.invocation import run_on
from vectorrally._backends.recorder import Recorder
from vectorrally._backends.replies import read_value
from vectorrally._backends.smt_program import check_verdict
from vectorrally._core.refinement import Value
from vectorrally._errors import InputError


class OldBoolector(Recorder):
    def __init__(self, command: Command, settings: Settings) -> None:
        super().__init__()
        if command.is_piped or settings.options:
            raise InputError("Boolector 1 takes no pipe and no options; give it {file} and flags")
        words = [command.program, "--smt2", "--model", *command.arguments]
        self.words = seeded(words, settings.seed)
        self.booleans: set[str] = set()
        self.bits: dict[str, str] = {}

    def send(self, commands: str) -> None:
        super().send(commands)
        self.booleans.update(re.findall(r"\(declare-fun (\S+) \(\) Bool", commands))

    def check(self, assumptions: Sequence[str]) -> bool:
        printed = run_on(self.words, f"{self.script(assumptions)}(exit)\n")
        verdict, _, model = printed.output.partition("\n")
        check_verdict(verdict, printed)
        self.bits = dict(re.findall(r"^(\S+) ([01x]+)$", model, re.MULTILINE))
        return verdict == "sat"

    def values(self, names: Sequence[str]) -> list[Value]:
        return list(map(self._value, names))

    def _value(self, name: str) -> Value:
        bits = self.bits.get(name, "x").replace("x", "0")
        return bits == "1" if name in self.booleans else read_value(f"#b{bits}")
