"""The answer to a question about a user's own system, and how it prints."""

from dataclasses import dataclass
from html import escape

from vectorrally._core.refinement import State, Value
from vectorrally._results.display import block, paragraph
from vectorrally._systems.decide import SystemResult


@dataclass(frozen=True, kw_only=True)
class Result(SystemResult):
    """`inputs[i]` leads from `states[i]` to `states[i + 1]`. Both are empty without a run.

    `invariant` is Spacer's proof of `unreachable`, as an SMT-LIB term over the state variables.
    """

    steps: int | None
    states: tuple[State, ...]
    inputs: tuple[State, ...]
    invariant: str | None = None

    def __bool__(self) -> bool:
        raise TypeError("a result is not true or false; compare its status")

    def __str__(self) -> str:
        """The verdict, and under it the run as a table, or the invariant."""
        return "\n\n".join(filter(None, [self._verdict(), self._table(), self.invariant]))

    def _repr_html_(self) -> str:
        evidence = self._table() or self.invariant
        return block(
            paragraph(self._verdict()), f"<pre>{escape(evidence)}</pre>" if evidence else ""
        )

    def _verdict(self) -> str:
        if self.status == "unreachable":
            return f"The goal is unreachable ({self.reason})."
        if self.status == "optimal":
            return f"The goal is reached at step {self.steps}, and no sooner."
        found = (
            "No run was found"
            if self.steps is None
            else f"The goal is reached at step {self.steps}"
        )
        return f"{found}, and none ends before step {self.lower_bound} ({self.reason})."

    def _table(self) -> str:
        """A row for each state, with the inputs of the step that leaves it."""
        if not self.states:
            return ""
        moments = [
            {**state, **chosen}
            for state, chosen in zip(self.states, (*self.inputs, {}), strict=True)
        ]
        names = list(moments[0])
        rows = [["step", *names]]
        rows += [
            [str(n), *(_text(moment.get(name)) for name in names)]
            for n, moment in enumerate(moments)
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)


def _text(value: Value | None) -> str:
    return "" if value is None else str(value).lower()
