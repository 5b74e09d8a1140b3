"""What a solver is given for one bound, written down and read back move by move."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from vectorrally._core.smt import SmtRelaxation
from vectorrally._engines.encodings.order import TRUE, OrderRelaxation
from vectorrally._game.rules.course import Course
from vectorrally._lab.notation import at_step, cut_template, now_and_next, templates
from vectorrally._solve.plan import Choice, refinement_maker


class Transcript:
    """Stands where a solver would, and answers *unsat* so as to be asked only once."""

    def __init__(self, course: Course, choice: Choice, k: int) -> None:
        self.k = k
        self.commands: list[str] = []
        self.clauses: list[Sequence[int]] = []
        refinement = refinement_maker(course, choice)(lambda: self)
        refinement.check(k)
        self.relaxation, self.effort = refinement.relaxation, refinement.effort
        self.cuts = list(map(cut_template, refinement.cuts))

    def send(self, commands: str) -> None:
        self.commands.append(commands)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.clauses += clauses

    def check(self, assumptions: Sequence[object]) -> None:
        assert not assumptions, "a fresh solver is given its query as an assertion"


class Script(Transcript):
    relaxation: SmtRelaxation

    def text(self) -> str:
        return "".join([*self.commands, "(check-sat)\n"])

    def start(self) -> Sequence[str]:
        return at_step(templates(self.relaxation.system, self.relaxation.system.initial), 0)

    def transition(self) -> Sequence[str]:
        return now_and_next(self._step)

    def move(self, number: int) -> Sequence[str]:
        lines = at_step([*self._step, *self.cuts], number - 1)
        if self.relaxation.system.can_wait:
            return lines
        return [f"unless done@{number - 1}:", *(f"    {line}" for line in lines)]

    def goal(self) -> Sequence[str]:
        if self.relaxation.system.can_wait:
            return [f"won@{self.k}"]
        meanings = (f"done@{t} → done@{t - 1} ∨ won@{t}" for t in range(1, self.k + 1))
        return ["done@0 → won@0", *meanings, f"done@{self.k}"]

    @cached_property
    def _step(self) -> list[str]:
        return templates(self.relaxation.system, self.relaxation.system.transition)


class Cnf(Transcript):
    """A clause belongs to the move that brought in its newest variable."""

    relaxation: OrderRelaxation

    def text(self) -> str:
        body = "".join(f"{' '.join(map(str, clause))} 0\n" for clause in self.clauses)
        return f"p cnf {self.effort.variables} {len(self.clauses)}\n{body}"

    def start(self) -> Sequence[str]:
        return self.move(0)

    def transition(self) -> Sequence[str]:
        """Every move has ranges of its own, so the last stands for them all."""
        return self.move(self.k) if self.k else []

    def move(self, number: int) -> Sequence[str]:
        return list(map(self._spell, self._by_move[number]))

    def goal(self) -> Sequence[str]:
        return [self._spell(self.clauses[-1])]

    @cached_property
    def _by_move(self) -> list[list[Sequence[int]]]:
        firsts = [moment.numbers["x"].first for moment in self.relaxation.moments[1:]]
        groups: list[list[Sequence[int]]] = [[] for _ in range(self.k + 1)]
        for clause in self.clauses[1:-1]:  # the first asserts TRUE, and the last is the goal
            groups[bisect_right(firsts, max(map(abs, clause)))].append(clause)
        return groups

    def _spell(self, clause: Sequence[int]) -> str:
        literals = (n for n in dict.fromkeys(clause) if n != -TRUE)
        words = (self._words.get(n) or f"{'¬' * (n < 0)}aux{abs(n)}" for n in literals)
        return " ∨ ".join(words).replace("-", "−") or "false"

    @cached_property
    def _words(self) -> dict[int, str]:
        return dict(self._literals())

    def _literals(self) -> Iterator[tuple[int, str]]:
        for time, moment in enumerate(self.relaxation.moments):
            for name, (low, high, first) in moment.numbers.items():
                for variable, value in enumerate(range(low, high), start=first):
                    yield variable, f"{name}@{time} ≤ {value}"
                    yield -variable, f"{name}@{time} > {value}"
            for name, variable in {**moment.flags, "done": moment.done}.items():
                yield variable, f"{name}@{time}"
                yield -variable, f"¬{name}@{time}"
